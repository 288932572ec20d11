ambit_library(journal
    SOURCES batch_queue.cpp collector.cpp frame.cpp journal.cpp projection.cpp run_state.cpp
        writer.cpp files/compression.cpp files/file_posix.cpp files/file_windows.cpp
        files/run_folder.cpp log/log_archiver.cpp log/log_event.cpp log/log_lines.cpp
        log/log_parser.cpp log/log_reader.cpp
        log/log_writer.cpp recording/block_writer.cpp recording/decode.cpp recording/encode.cpp
        recording/pair_filter.cpp recording/record.cpp recording/recording.cpp
        recording/recording_file.cpp recording/recording_writer.cpp recording/replay.cpp
        recording/sampler.cpp recording/thinner.cpp
    PUBLIC ambit::spatial
    PRIVATE ambit::text fmt::fmt PkgConfig::zstd protobuf::libprotobuf-lite simdjson::simdjson
        spdlog::spdlog Threads::Threads)
ambit_protobuf(ambit_journal proto/recording.proto)

# Some builds of spdlog bring their own copy of fmt, which must not meet ours in one unit.
set_source_files_properties(log/log_writer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The macros of windows.h must not reach the other files.
set_source_files_properties(files/file_windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION "${WIN32}")
