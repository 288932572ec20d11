ambit_library(client_net SOURCES http.cpp network.cpp ../bots/run/process.cpp
    PUBLIC ambit::client
    PRIVATE Boost::headers nlohmann_json::nlohmann_json Threads::Threads)

# Beast is on no hot path, and optimising it fully doubles its build.
set_source_files_properties(http.cpp PROPERTIES COMPILE_OPTIONS -O1)
