ambit_test(core SOURCES guards_test.cpp lobby_test.cpp overload_test.cpp LIBRARIES test_support)
