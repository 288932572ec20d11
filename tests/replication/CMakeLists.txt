ambit_test(replication
    SOURCES budget_test.cpp events_test.cpp link_test.cpp order_test.cpp state_test.cpp
        walls_test.cpp
    LIBRARIES test_support)
