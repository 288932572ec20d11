ambit_test(inspector SOURCES map_report_test.cpp trace_test.cpp LIBRARIES ambit::inspector)
