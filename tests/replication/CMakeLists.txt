ambit_test(replication SOURCES budget_test.cpp events_test.cpp state_test.cpp
    LIBRARIES test_support)
