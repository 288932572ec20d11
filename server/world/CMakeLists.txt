ambit_library(world HOT
    SOURCES recent_changes.cpp seating.cpp setup.cpp shots.cpp state.cpp world.cpp
        world_clients.cpp world_entities.cpp
    PUBLIC ambit::arena_rules ambit::maps ambit::rules ambit::settings)
