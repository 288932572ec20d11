ambit_library(url SOURCES url.cpp PRIVATE PkgConfig::uriparser)
