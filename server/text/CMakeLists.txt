ambit_library(text
    SOURCES text.cpp text_file.cpp toml_keys.cpp utc.cpp
    PRIVATE date::date fmt::fmt ICU::i18n ICU::uc ICU::data)
target_compile_options(ambit_text PRIVATE ${ambit_date_flags})

# Only this file needs ICU's 30 MB of libraries. As an object of its own, it stays out of libambit.
set_source_files_properties(text_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
