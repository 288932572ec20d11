ambit_test(rules SOURCES surroundings_test.cpp LIBRARIES ambit::rules)
