ambit_library(client HOT
    SOURCES client.cpp incoming.cpp lifeline.cpp outgoing.cpp prediction.cpp replica.cpp
        replica_table.cpp
    PUBLIC ambit::arena_rules ambit::rules
    PRIVATE ambit::proto)
