ambit_library(client_net
    SOURCES http.cpp http_common.cpp network.cpp websocket_channel.cpp
    PUBLIC ambit::client
    PRIVATE ambit::url Boost::headers nlohmann_json::nlohmann_json Threads::Threads)
ambit_optimise_lightly(http.cpp http_common.cpp websocket_channel.cpp)
