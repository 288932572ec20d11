#include "server/journal/log/log_reader.hpp"

#include "server/base/paths.hpp"
#include "server/journal/files/run_folder.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace ambit::journal {
namespace {

constexpr std::size_t read_bytes = std::size_t{256} << 10;

}  // namespace

LogReader::LogReader(std::filesystem::path run_folder) : folder_(std::move(run_folder)) {}

std::vector<LogEvent> LogReader::starts() const {
    std::vector<LogEvent> found;
    LogReader reader(folder_);
    for (const std::filesystem::path& path : files_of(folder_, FileKind::log)) {
        const std::uint32_t part = file_number(FileKind::log, path);
        reader.open_part(part);
        const LogEvent* first = reader.next();
        if (first != nullptr && first->kind == EventKind::start && reader.part_ == part) {
            found.push_back({.tick = first->tick, .kind = first->kind, .details = first->details});
            found.back().details.part = part;
        }
    }
    return found;
}

void LogReader::open_part(std::uint32_t part) {
    part_ = part - 1;
    file_ = {};
    unread_ = {};
}

std::optional<std::filesystem::path> LogReader::following_file() const {
    for (const std::filesystem::path& path : files_of(folder_, FileKind::log)) {
        if (file_number(FileKind::log, path) > part_) {
            return path;
        }
    }
    return {};
}

void LogReader::open(std::filesystem::path path) {
    part_ = file_number(FileKind::log, path);
    file_ = File::open(path);
    if (!file_.is_open()) {
        // It has been compressed since it was listed, or else deleted.
        path += ".zst";
        file_ = File::open(path);
    }
    path_ = std::move(path);
    offset_ = 0;
    line_number_ = 0;
    unread_ = {};
    unread_packed_ = {};
    decompressor_.reset();
    if (path_.extension() == ".zst") {
        decompressor_.emplace();
    }
}

std::size_t LogReader::read_packed(std::span<char> out) {
    for (;;) {
        if (const std::size_t count = decompressor_->pull(unread_packed_, out); count > 0) {
            return count;
        }
        if (!unread_packed_.empty()) {
            continue;
        }
        packed_.resize(read_bytes / 4);
        unread_packed_ = {packed_.data(), file_.read(offset_, packed_)};
        offset_ += unread_packed_.size();
        if (unread_packed_.empty() && !decompressor_->is_between_frames()) {
            throw std::invalid_argument("the file is cut short");
        }
        if (unread_packed_.empty()) {
            return 0;
        }
    }
}

/// Adds to the unread text; false at the end of the file.
bool LogReader::fill() {
    if (!file_.is_open()) {
        return false;
    }
    const std::size_t kept = unread_.size();
    if (kept > longest_line) {
        throw std::invalid_argument("it is over " + std::to_string(longest_line) + " bytes long");
    }
    if (kept > 0) {
        std::memmove(text_.data(), unread_.data(), kept);
    }
    text_.resize(std::max(text_.size(), 2 * kept + read_bytes));
    unread_ = {text_.data(), kept};
    const std::span<char> room = std::span(text_).subspan(kept);
    const std::size_t count = decompressor_ ? read_packed(room) : file_.read(offset_, room);
    offset_ += decompressor_ ? 0 : count;
    unread_ = {text_.data(), kept + count};
    return count > 0;
}

std::optional<std::string_view> LogReader::next_line() {
    for (;;) {
        if (const std::size_t end = unread_.find('\n'); end != std::string_view::npos) {
            const std::string_view line = unread_.substr(0, end);
            unread_.remove_prefix(end + 1);
            return line;
        }
        if (fill()) {
            continue;
        }
        const std::optional<std::filesystem::path> following = following_file();
        if (!following) {
            return {};
        }
        // The writer may have finished this file after it was last read.
        if (!fill()) {
            open(*following);
        }
    }
}

const LogEvent* LogReader::next() {
    try {
        const std::optional<std::string_view> line = next_line();
        if (!line) {
            return nullptr;
        }
        parser_.parse(*line, event_);
    } catch (const std::invalid_argument& error) {
        throw std::invalid_argument("cannot read line " + std::to_string(line_number_ + 1) +
                                    " of " + utf8_of(path_) + ": " + error.what());
    }
    ++line_number_;
    return &event_;
}

std::string LogReader::place() const {
    return utf8_of(path_.filename()) + ":" + std::to_string(line_number_);
}

double LogReader::progress() const {
    // Files hold about as many lines each, whether or not they are compressed.
    const std::vector<std::filesystem::path> files = files_of(folder_, FileKind::log);
    const auto before = std::ranges::count_if(files, [&](const std::filesystem::path& path) {
        return file_number(FileKind::log, path) < part_;
    });
    const std::uint64_t size = file_.is_open() ? file_.size() : 0;
    const double within = size > 0 ? static_cast<double>(offset_) / static_cast<double>(size) : 0;
    return files.empty()
               ? 1
               : (static_cast<double>(before) + within) / static_cast<double>(files.size());
}

}  // namespace ambit::journal
