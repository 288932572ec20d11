ambit_test(games
    SOURCES collections_test.cpp heights_test.cpp projectiles_test.cpp queries_test.cpp
        requests_test.cpp riders_test.cpp solids_test.cpp spaces_test.cpp
    LIBRARIES test_support)
