ambit_library(server
    SOURCES http_server.cpp metrics.cpp report.cpp routes.cpp run_server.cpp serve.cpp
        thread_pool.cpp token.cpp udp_socket.cpp websocket/byte_stream.cpp websocket/frames.cpp
        websocket/websocket.cpp websocket/websocket_transport.cpp
    PUBLIC ambit::local ambit::world
    PRIVATE ambit::core ambit::inspector ambit::text ambit::tokens ambit::url Boost::headers
        CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json PkgConfig::prometheus PkgConfig::sodium
        Threads::Threads)
ambit_optimise_lightly(http_server.cpp report.cpp run_server.cpp)
