ambit_test(text SOURCES text_test.cpp LIBRARIES ambit::text)
