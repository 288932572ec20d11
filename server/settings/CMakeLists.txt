ambit_library(settings
    SOURCES bind_settings.cpp cluster_settings.cpp configuration.cpp resolve_settings.cpp
        setting_input.cpp setting_table.cpp setting_value.cpp
    PRIVATE ambit::proto ambit::text ambit::url tomlplusplus::tomlplusplus)
