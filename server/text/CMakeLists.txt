ambit_library(text
    SOURCES text.cpp text_file.cpp toml_keys.cpp utc.cpp
    PRIVATE date::date fmt::fmt ICU::i18n ICU::uc ICU::data)
