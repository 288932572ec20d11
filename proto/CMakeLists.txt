ambit_library(proto
    SOURCES
        netcode/acceptor.cpp
        netcode/address.cpp
        netcode/connector.cpp
        netcode/crypto.cpp
        netcode/packet.cpp
        netcode/session.cpp
        netcode/token.cpp
        reliable_stream.cpp
        tokens/tokens.cpp
    PRIVATE PkgConfig::sodium)
ambit_protobuf(ambit_proto proto/messages.proto)
