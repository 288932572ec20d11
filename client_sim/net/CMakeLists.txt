ambit_library(client_net
    SOURCES http.cpp network.cpp
    PUBLIC ambit::client
    PRIVATE ambit::url Boost::headers nlohmann_json::nlohmann_json Threads::Threads)
ambit_optimise_lightly(http.cpp)
