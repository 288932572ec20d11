ambit_library(journal
    SOURCES batch_queue.cpp collector.cpp compression.cpp decode.cpp encode.cpp file.cpp frame.cpp
        journal.cpp log_archiver.cpp log_event.cpp log_lines.cpp log_parser.cpp log_reader.cpp
        log_writer.cpp pair_filter.cpp record.cpp recording.cpp recording_file.cpp
        recording_writer.cpp replay.cpp run_folder.cpp run_state.cpp text.cpp writer.cpp
    PUBLIC ambit::spatial
    PRIVATE spdlog::spdlog fmt::fmt nlohmann_json::nlohmann_json PkgConfig::zstd Threads::Threads)
ambit_protobuf(ambit_journal proto/recording.proto)
