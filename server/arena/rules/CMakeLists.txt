# ambit::client and ambit::world pass this on, since programs that link them may use the stock game.
ambit_library(arena_rules SOURCES arena.cpp PUBLIC ambit::rules)
