ambit_test(net
    SOURCES channel_test.cpp http_server_test.cpp machine_test.cpp nats_test.cpp routes_test.cpp
        serve_test.cpp tick_test.cpp udp_socket_test.cpp websocket_test.cpp
    LIBRARIES test_support ambit::arena ambit::client_net ambit::core ambit::proto ambit::server
        Threads::Threads)
add_dependencies(net_test ambit-sim)
