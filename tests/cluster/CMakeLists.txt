add_library(fair STATIC fair.cpp trial.cpp)
ambit_configure(fair)
target_link_libraries(fair PUBLIC test_support PRIVATE fmt::fmt)

ambit_test(cluster
    SOURCES border_test.cpp members_test.cpp regions_test.cpp simulation_test.cpp
    LIBRARIES fair)
ambit_test(cluster_island SOURCES island_test.cpp
    LIBRARIES test_support island-game island-adventurer)
