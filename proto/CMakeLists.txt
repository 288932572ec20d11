ambit_library(proto HOT
    SOURCES reliable_stream.cpp codec/event_runs.cpp codec/id_runs.cpp codec/keyframe.cpp
        codec/packet_tail.cpp codec/row3.cpp codec/schema_codec.cpp codec/wall_codec.cpp
        netcode/acceptor.cpp netcode/address.cpp netcode/connector.cpp netcode/crypto.cpp
        netcode/packet.cpp netcode/session.cpp netcode/token.cpp
    PUBLIC ambit::rules protobuf::libprotobuf-lite
    PRIVATE PkgConfig::sodium $<$<PLATFORM_ID:Windows>:ws2_32>)
ambit_protobuf(ambit_proto proto/messages.proto)
