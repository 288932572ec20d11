ambit_library(core HOT
    SOURCES chronicle.cpp console.cpp guard.cpp lobby.cpp lobby_cluster.cpp lobby_departures.cpp
        server_core.cpp shutdown.cpp welcome.cpp connection/connection_handoff.cpp
        connection/connection_receive.cpp connection/connection_transmit.cpp
        connection/link.cpp connection/due_inputs.cpp connection/packet_planner.cpp
        connection/rounds.cpp
    PUBLIC ambit::cluster ambit::journal ambit::replication
    PRIVATE ambit::proto ambit::text fmt::fmt)

# Apart, so that they take nothing from the tick's share of GCC's inlining limit.
ambit_compile_apart(ambit_core "console|cluster|handoff")
