ambit_test(proto
    SOURCES keyframe_test.cpp netcode_acceptor_test.cpp netcode_connector_test.cpp
        netcode_encoding_test.cpp reliable_test.cpp row_test.cpp url_test.cpp wall_codec_test.cpp
    LIBRARIES ambit::proto ambit::url PkgConfig::sodium)
