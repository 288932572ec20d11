ambit_library(cluster HOT
    SOURCES channel.cpp context.cpp node.cpp node_roster.cpp ghosts/broadcasts.cpp
        ghosts/exporter.cpp ghosts/importer.cpp ghosts/survey.cpp
        ghosts/wants.cpp members/admission.cpp members/checkpoints.cpp members/leases.cpp
        members/membership.cpp members/regions.cpp owners/arrivals.cpp owners/departures.cpp
        owners/directory.cpp owners/homes.cpp owners/recovery.cpp
    PUBLIC ambit::journal ambit::replication
    PRIVATE ambit::proto ambit::text fmt::fmt)
ambit_protobuf(ambit_cluster proto/cluster.proto)
add_dependencies(ambit_cluster ambit_world_generated)
