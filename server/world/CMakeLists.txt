ambit_library(world HOT
    SOURCES collection.cpp footing.cpp helm.cpp nearby.cpp operating.cpp recent_changes.cpp
        seating.cpp setup.cpp shots.cpp state.cpp calls/clients.cpp calls/entities.cpp
        calls/moving.cpp calls/properties.cpp calls/riding.cpp calls/shooting.cpp calls/spaces.cpp
        calls/world.cpp
        tenancy/copies.cpp tenancy/entities.cpp tenancy/seats.cpp tenancy/tenancy.cpp
    PUBLIC ambit::arena_rules ambit::maps ambit::rules ambit::settings
    PRIVATE ambit::proto ambit::text)
ambit_protobuf(ambit_world proto/travellers.proto)
add_dependencies(ambit_world ambit_proto_generated)

# Apart, so that they take nothing from the tick's share of GCC's inlining limit.
ambit_compile_apart(ambit_world "tenancy/|\\.pb\\.cc$")
