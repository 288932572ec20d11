ambit_library(tokens SOURCES tokens.cpp PUBLIC ambit::proto PRIVATE ambit::text)
