ambit_test(client SOURCES client_test.cpp exchange_test.cpp handoff_test.cpp resume_test.cpp
    LIBRARIES test_support)

ambit_program(capture_exchange SOURCES capture_exchange.cpp LIBRARIES test_support)
set_target_properties(capture_exchange PROPERTIES EXCLUDE_FROM_ALL ON)
