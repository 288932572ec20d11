ambit_test(bots SOURCES referee_test.cpp LIBRARIES test_support)
