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

/// The name that a recording's file has once it is thinned. Releases that would take its positions
/// for exact ones do not know this name.
[[nodiscard]] std::filesystem::path thinned_name(std::filesystem::path file);
[[nodiscard]] bool is_thinned(const std::filesystem::path& file);

/// Puts a finished `.part` file in the place of the one that it was made from. It keeps that one's
/// age, by which the cap deletes. It does nothing if either has been deleted.
void supersede(const std::filesystem::path& original, const std::filesystem::path& part);

/// The number in a file's name, or 0 if Ambit gives no such name to a file of that kind.
[[nodiscard]] std::uint32_t file_number(FileKind kind, const std::filesystem::path& file);

/// A run's files of one kind, in order. One that is also there compressed or thinned is listed
/// once.
[[nodiscard]] std::vector<std::filesystem::path> files_of(const std::filesystem::path& run,
                                                          FileKind kind);

/// In order of name; nothing for a folder that cannot be read or has just gone.
[[nodiscard]] std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);

[[nodiscard]] bool is_run(const std::filesystem::path& folder);
/// Not so before a run's first tick, or once the caps have deleted all that it wrote.
[[nodiscard]] bool has_files(const std::filesystem::path& run);
/// By its name, which has whole seconds.
[[nodiscard]] bool started_after(const std::filesystem::path& run, UtcTime time);

/// The runs that a LOGDIR holds, oldest first: itself, or else those in it. Throws
/// std::invalid_argument if there is none.
[[nodiscard]] std::vector<std::filesystem::path> runs_in(const std::filesystem::path& logdir);
/// The run that a LOGDIR means: the latest of those (that had started by `time`).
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
    /// Makes the folder and its mark again, if they have been deleted. Throws std::system_error.
    void restore();

private:
    void mark();

    std::filesystem::path path_;
    File marker_;
};

struct CappedFile {
    std::filesystem::path path;
    std::uint64_t size = 0;
    /// It is the newest of a live run.
    bool is_open = false;
};

/// The files of one kind that Ambit wrote into the marked runs in `dir`, oldest first.
[[nodiscard]] std::vector<CappedFile> capped_files(const std::filesystem::path& dir, FileKind kind);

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
