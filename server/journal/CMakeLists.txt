ambit_library(journal
    SOURCES batch_queue.cpp collector.cpp files/compression.cpp recording/decode.cpp recording/encode.cpp files/file.cpp frame.cpp
        journal.cpp log/log_archiver.cpp log/log_event.cpp log/log_lines.cpp log/log_parser.cpp log/log_reader.cpp
        log/log_writer.cpp recording/pair_filter.cpp recording/record.cpp recording/recording.cpp recording/recording_file.cpp
        recording/recording_writer.cpp recording/replay.cpp files/run_folder.cpp run_state.cpp ../text/utc.cpp writer.cpp
    PUBLIC ambit::spatial
    PRIVATE spdlog::spdlog fmt::fmt nlohmann_json::nlohmann_json PkgConfig::zstd Threads::Threads)
ambit_protobuf(ambit_journal proto/recording.proto)
