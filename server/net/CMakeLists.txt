ambit_library(server
    SOURCES http_server.cpp metrics.cpp report.cpp routes.cpp run_server.cpp serve.cpp
        thread_pool.cpp token.cpp udp_socket.cpp
    PUBLIC ambit::world
    PRIVATE ambit::core ambit::inspector ambit::proto Boost::headers CLI11::CLI11 fmt::fmt
        nlohmann_json::nlohmann_json PkgConfig::prometheus PkgConfig::sodium Threads::Threads)

# These are large templates on no hot path, and optimising them fully doubles their build.
set_source_files_properties(http_server.cpp report.cpp run_server.cpp PROPERTIES COMPILE_OPTIONS -O1)
