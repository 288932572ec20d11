ambit_test(local SOURCES local_server_test.cpp LIBRARIES ambit::local)
