ambit_test(bots
    SOURCES bot_test.cpp flags_test.cpp heights_test.cpp hits_test.cpp properties_test.cpp
        referee_test.cpp riders_test.cpp rota_test.cpp scoreboard_test.cpp views_test.cpp
    LIBRARIES test_support ambit::client_net nlohmann_json::nlohmann_json)
add_dependencies(bots_test ambit-server ambit-sim)
