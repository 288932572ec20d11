ambit_test(ports SOURCES sockets_test.cpp LIBRARIES ambit::client_net ambit::web Boost::headers)
