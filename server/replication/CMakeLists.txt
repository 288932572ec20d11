ambit_library(replication HOT
    SOURCES climb.cpp handoff.cpp pairs.cpp priority.cpp properties.cpp recipient.cpp snapshot.cpp
        tracks.cpp events/entry_feed.cpp events/event_index.cpp events/outbox.cpp
        pacing/congestion.cpp pacing/sent_log.cpp walls/wall_catalog.cpp walls/wall_feed.cpp
    PUBLIC ambit::proto ambit::world)

# Apart, so that it takes nothing from the tick's share of GCC's inlining limit.
set_source_files_properties(handoff.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
