ambit_test(proto
    SOURCES
        netcode_acceptor_test.cpp
        netcode_connector_test.cpp
        netcode_encoding_test.cpp
        reliable_test.cpp
    LIBRARIES ambit::proto ambit::spatial PkgConfig::sodium protobuf::libprotobuf-lite)
