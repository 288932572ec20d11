ambit_library(client_net
    SOURCES http.cpp network.cpp switchboard.cpp websocket_channel.cpp
    PUBLIC ambit::client
    PRIVATE ambit::web Boost::headers Threads::Threads)
ambit_optimise_lightly(http.cpp websocket_channel.cpp)
