ambit_library(replication HOT
    SOURCES congestion.cpp event_index.cpp outbox.cpp pairs.cpp priority.cpp properties.cpp
        recipient.cpp sent_log.cpp snapshot.cpp tracks.cpp wall_catalog.cpp wall_feed.cpp
    PUBLIC ambit::proto ambit::world)
