ambit_test(proto
    SOURCES
        netcode_acceptor_test.cpp
        netcode_connector_test.cpp
        netcode_encoding_test.cpp
    LIBRARIES ambit::proto PkgConfig::sodium)
