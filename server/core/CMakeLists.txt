ambit_library(core
    SOURCES chronicle.cpp connection/connection_receive.cpp connection/connection_transmit.cpp dispatch.cpp lobby.cpp
        server_core.cpp welcome.cpp
    PUBLIC ambit::replication ambit::journal
    PRIVATE ambit::proto protobuf::libprotobuf-lite fmt::fmt)
