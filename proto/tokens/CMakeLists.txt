ambit_library(tokens SOURCES key_file.cpp tokens.cpp PUBLIC ambit::proto PRIVATE ambit::text)

# libambit mints tokens but reads no key file, which would bring in ICU's libraries.
set_source_files_properties(key_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
