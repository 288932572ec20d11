ambit_library(core HOT
    SOURCES chronicle.cpp lobby.cpp lobby_departures.cpp server_core.cpp welcome.cpp
        connection/connection_receive.cpp connection/connection_transmit.cpp connection/link.cpp
        connection/due_inputs.cpp connection/packet_planner.cpp connection/rounds.cpp
    PUBLIC ambit::journal ambit::replication
    PRIVATE ambit::proto ambit::text fmt::fmt)
