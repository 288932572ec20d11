ambit_test(rules SOURCES keyframe_test.cpp surroundings_test.cpp LIBRARIES ambit::rules)
