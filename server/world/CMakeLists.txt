ambit_library(world
    SOURCES shots.cpp state.cpp world.cpp world_clients.cpp world_entities.cpp
    PUBLIC ambit::rules ambit::settings PRIVATE ambit::maps)
