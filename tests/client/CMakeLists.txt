ambit_test(client SOURCES client_test.cpp exchange_test.cpp LIBRARIES test_support)
