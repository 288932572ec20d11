#pragma once

#include "server/journal/files/file.hpp"

#include <ambit/journal/records.hpp>

#include <filesystem>
#include <optional>
#include <vector>

namespace ambit::journal {

enum class FileKind : std::uint8_t { log, recording };

/// The name of a run's `number`th file, from 1. Names sort as their numbers do.
[[nodiscard]] std::string file_name(FileKind kind, std::uint32_t number);

/// The number in a file's name, or 0 if Ambit gives no such name to a file of that kind.
[[nodiscard]] std::uint32_t file_number(FileKind kind, const std::filesystem::path& file);

/// A run's files of one kind, in order. A log file that is there both plain and compressed is
/// listed once.
[[nodiscard]] std::vector<std::filesystem::path> files_of(const std::filesystem::path& run,
                                                          FileKind kind);

/// The run that a LOGDIR means: itself, or else the latest run in it (that had started by `time`).
/// Throws std::invalid_argument if there is none.
[[nodiscard]] std::filesystem::path find_run(const std::filesystem::path& logdir,
                                             std::optional<UtcTime> time = {});

/// Whether some process is still writing the run.
[[nodiscard]] bool is_live(const std::filesystem::path& run);

/// A new folder for a run, marked as Ambit's, and as live for as long as this object is.
class RunFolder {
public:
    /// Throws std::invalid_argument if it cannot be made.
    RunFolder(const std::filesystem::path& dir, UtcTime started);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
    File marker_;
};

/// Keeps one kind of file, in all the runs beside this one, under a cap.
class DiskCap {
public:
    DiskCap(const std::filesystem::path& run, FileKind kind, std::uint64_t cap_bytes);

    /// Call before writing. Deletes the oldest files that Ambit wrote, but no live run's newest.
    void make_room(std::uint64_t bytes);

private:
    std::filesystem::path dir_;
    FileKind kind_;
    std::uint64_t cap_bytes_;
    /// How much may be written before the folders are counted again.
    std::uint64_t allowance_ = 0;
};

}  // namespace ambit::journal
