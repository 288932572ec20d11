ambit_library(link HOT SOURCES link.cpp PRIVATE ambit::client)
