ambit_library(local
    SOURCES host.cpp local_client.cpp local_server.cpp
    PUBLIC ambit::client ambit::link ambit::world
    PRIVATE ambit::core ambit::tokens)
