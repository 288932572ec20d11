ambit_library(client HOT
    SOURCES client.cpp handoff.cpp incoming.cpp interpolation.cpp lifeline.cpp outgoing.cpp
        prediction.cpp projectiles.cpp replica.cpp replica_table.cpp replica_values.cpp
        requests.cpp resuming.cpp
    PUBLIC ambit::arena_rules ambit::rules
    PRIVATE ambit::proto)
