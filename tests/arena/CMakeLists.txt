ambit_test(arena SOURCES fairness_test.cpp weapons_test.cpp LIBRARIES test_support)
