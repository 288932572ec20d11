ambit_library(arena
    SOURCES arena_game.cpp arena_settings.cpp fighters.cpp weapons.cpp
    PUBLIC ambit::world)
