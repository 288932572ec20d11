ambit_library(replication HOT
    SOURCES outbox.cpp pairs.cpp recipient.cpp sent_log.cpp snapshot.cpp tracks.cpp
    PUBLIC ambit::world
    PRIVATE ambit::proto)
