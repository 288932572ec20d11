ambit_test(e2e
    SOURCES cluster_test.cpp errors_test.cpp keys_test.cpp operator_test.cpp server_test.cpp
        simulator_test.cpp tickets_test.cpp
    LIBRARIES test_support ambit::client_net nlohmann_json::nlohmann_json PkgConfig::zstd)
add_dependencies(e2e_test ambit-inspect ambit-server ambit-sim faulty_server)

ambit_program(faulty_server SOURCES faulty_server.cpp LIBRARIES ambit::arena ambit::server)
