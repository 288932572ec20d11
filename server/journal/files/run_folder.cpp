#include "server/journal/files/run_folder.hpp"

#include "server/base/paths.hpp"
#include "server/text/utc.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <stdexcept>
#include <utility>

namespace ambit::journal {
namespace {

namespace fs = std::filesystem;

/// Tells Ambit's folders from other people's. The process that writes the run holds a lock on it.
constexpr std::string_view marker_name = ".ambit-run";
constexpr std::size_t number_digits = 8;
constexpr int most_runs_a_second = 999;

std::string_view prefix_of(FileKind kind) {
    return kind == FileKind::log ? "interest-" : "recording-";
}

std::string_view suffix_of(FileKind kind) {
    return kind == FileKind::log ? ".jsonl" : ".ambit";
}

bool is_marked(const fs::path& folder) {
    std::error_code ignored;
    return fs::exists(folder / marker_name, ignored);
}

std::string run_name(UtcTime started) {
    std::string name = text::format_utc(started);
    std::erase(name, '-');
    std::erase(name, ':');
    return "run-" + name;
}

void remove_if_emptied(const fs::path& run) {
    std::error_code ignored;
    if (entries_of(run) == std::vector{run / marker_name} && !is_live(run)) {
        fs::remove(run / marker_name, ignored);
        fs::remove(run, ignored);
    }
}

}  // namespace

std::string file_name(FileKind kind, std::uint32_t number) {
    return fmt::format("{}{:0{}}{}", prefix_of(kind), number, number_digits, suffix_of(kind));
}

std::uint32_t file_number(FileKind kind, const fs::path& file) {
    const std::string name = utf8_of(file.filename());
    if (!name.starts_with(prefix_of(kind))) {
        return 0;
    }
    std::uint32_t number = 0;
    std::from_chars(name.data() + prefix_of(kind).size(), name.data() + name.size(), number);
    const std::string plain = file_name(kind, number);
    const std::string packed =
        kind == FileKind::log ? plain + ".zst" : thinned_name(plain).string();
    return name == plain || name == packed || name == packed + ".part" ? number : 0;
}

fs::path thinned_name(fs::path file) {
    return file.replace_extension(".thin.ambit");
}

bool is_thinned(const fs::path& file) {
    return utf8_of(file.filename()).find(".thin.") != std::string::npos;
}

void supersede(const fs::path& original, const fs::path& part) {
    try {
        // Otherwise a power cut could leave neither.
        File::open(part).sync();
        fs::last_write_time(part, fs::last_write_time(original));
        fs::rename(part, fs::path(part).replace_extension());
    } catch (const std::system_error&) {
        // The cap of another server that shares the folder may have just deleted either.
        if (fs::exists(original) && fs::exists(part)) {
            throw;
        }
        return;
    }
    std::error_code error;
    remove_file(original, error);
    if (error) {
        throw fs::filesystem_error("cannot remove", original, error);
    }
}

std::vector<fs::path> files_of(const fs::path& run, FileKind kind) {
    std::vector<fs::path> files;
    std::uint32_t last = 0;
    for (const fs::path& file : entries_of(run)) {
        const std::uint32_t number = file_number(kind, file);
        if (number > last && file.extension() != ".part") {
            files.push_back(file);
            last = number;
        }
    }
    return files;
}

std::vector<fs::path> entries_of(const fs::path& folder) {
    std::vector<fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator next(folder, error), end; !error && next != end;
         next.increment(error)) {
        entries.push_back(next->path());
    }
    std::ranges::sort(entries);
    return entries;
}

bool has_files(const fs::path& run) {
    return !files_of(run, FileKind::log).empty() || !files_of(run, FileKind::recording).empty();
}

// A run that was copied without its marker can still be read.
bool is_run(const fs::path& folder) {
    return is_marked(folder) || has_files(folder);
}

bool started_after(const fs::path& run, UtcTime time) {
    const std::string limit = run_name(time);
    return utf8_of(run.filename()).substr(0, limit.size()) > limit;
}

std::vector<fs::path> runs_in(const fs::path& logdir) {
    if (is_run(logdir)) {
        return {logdir};
    }
    std::vector<fs::path> runs = entries_of(logdir);
    std::erase_if(runs, [](const fs::path& folder) { return !is_run(folder); });
    if (runs.empty()) {
        throw std::invalid_argument(fmt::format(
            "there is no run in {}: give the server's log.dir, or one run's folder in it",
            utf8_of(logdir)));
    }
    return runs;
}

fs::path find_run(const fs::path& logdir, std::optional<UtcTime> time) {
    std::vector<fs::path> runs = runs_in(logdir);
    while (time && runs.size() > 1 && started_after(runs.back(), *time)) {
        runs.pop_back();
    }
    return runs.back();
}

bool is_live(const fs::path& run) {
    try {
        const File marker = File::open(run / marker_name);
        return marker.is_open() && marker.is_locked_elsewhere();
    } catch (const std::system_error&) {
        // Another user's run: the safe guess keeps its newest file.
        return true;
    }
}

RunFolder::RunFolder(const fs::path& dir, UtcTime started) : path_(dir / run_name(started)) {
    try {
        fs::create_directories(dir);
        for (int copy = 2; !fs::create_directory(path_); ++copy) {
            if (copy > most_runs_a_second) {
                throw std::system_error(std::make_error_code(std::errc::file_exists));
            }
            path_ = dir / fmt::format("{}-{:03}", run_name(started), copy);
        }
        mark();
    } catch (const std::system_error& error) {
        throw std::invalid_argument(
            fmt::format("cannot write to the log folder {} ({}): set log.dir to one that you can",
                        utf8_of(dir), error.code().message()));
    }
}

void RunFolder::restore() {
    if (!is_marked(path_)) {
        fs::create_directories(path_);
        mark();
    }
}

void RunFolder::mark() {
    marker_ = File::create(path_ / marker_name);
    marker_.lock();
}

std::vector<CappedFile> capped_files(const fs::path& dir, FileKind kind) {
    std::multimap<fs::file_time_type, CappedFile> by_age;
    std::error_code error;
    // Backwards, so that no file counts as newer than a later one of its run, whatever the clock
    // did.
    const std::vector<fs::path> runs = entries_of(dir);
    for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
        // What a link leads to lies outside the folder that the cap is for.
        if (is_link(*run) || !is_marked(*run)) {
            continue;
        }
        bool is_open = is_live(*run);
        fs::file_time_type age = fs::file_time_type::max();
        const std::vector<fs::path> files = entries_of(*run);
        for (auto file = files.rbegin(); file != files.rend(); ++file) {
            if (file_number(kind, *file) == 0 || is_link(*file)) {
                continue;
            }
            const fs::file_time_type written = fs::last_write_time(*file, error);
            if (const std::uint64_t size = fs::file_size(*file, error); !error) {
                age = std::min(age, written);
                by_age.emplace_hint(by_age.lower_bound(age), age,
                                    CappedFile{*file, size, std::exchange(is_open, false)});
            }
        }
    }
    std::vector<CappedFile> oldest_first;
    for (auto& [age, file] : by_age) {
        oldest_first.push_back(std::move(file));
    }
    return oldest_first;
}

DiskCap::DiskCap(const fs::path& run, FileKind kind, std::uint64_t cap_bytes)
    : dir_(run.parent_path()), kind_(kind), cap_bytes_(cap_bytes) {}

void DiskCap::make_room(std::uint64_t bytes) {
    if (bytes <= allowance_) {
        allowance_ -= bytes;
        return;
    }
    allowance_ = cap_bytes_ / 32;

    const std::vector<CappedFile> files = capped_files(dir_, kind_);
    std::uint64_t total = bytes + allowance_;
    for (const CappedFile& file : files) {
        total += file.size;
    }
    for (const auto& [file, size, is_open] : files) {
        if (total > cap_bytes_ && !is_open) {
            std::error_code error;
            remove_file(file, error);
            total -= error ? 0 : size;
            remove_if_emptied(file.parent_path());
        }
    }
}

}  // namespace ambit::journal
