ambit_test(bots
    SOURCES bot_test.cpp heights_test.cpp hits_test.cpp properties_test.cpp referee_test.cpp
        riders_test.cpp views_test.cpp
    LIBRARIES test_support)
