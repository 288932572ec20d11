ambit_library(server
    SOURCES ctl.cpp metrics.cpp report.cpp run_server.cpp serve.cpp thread_pool.cpp token.cpp
        udp_socket.cpp http/access.cpp http/address_limits.cpp http/admin_routes.cpp
        http/command_desk.cpp http/http.cpp http/http_connection.cpp http/http_server.cpp
        http/player_routes.cpp nats/bucket.cpp nats/connection.cpp nats/line.cpp nats/nats_bus.cpp
        nats/options.cpp nats/store.cpp nats/store_api.cpp websocket/byte_stream.cpp
        websocket/frames.cpp websocket/tls_stream.cpp websocket/websocket.cpp
        websocket/websocket_transport.cpp
    PUBLIC ambit::local ambit::world
    PRIVATE ambit::core ambit::inspector ambit::text ambit::tokens ambit::web Boost::headers
        CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json OpenSSL::SSL PkgConfig::nats
        PkgConfig::prometheus PkgConfig::sodium Threads::Threads)
ambit_optimise_lightly(ctl.cpp report.cpp run_server.cpp http/admin_routes.cpp
    http/http_connection.cpp http/http_server.cpp)
