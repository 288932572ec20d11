ambit_test(rules SOURCES keyframe_test.cpp LIBRARIES ambit::rules)
