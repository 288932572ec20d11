ambit_test(settings SOURCES setting_table_test.cpp settings_test.cpp LIBRARIES ambit::settings)
