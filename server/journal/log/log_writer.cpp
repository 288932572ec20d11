#include "server/journal/log/log_archiver.hpp"
#include "server/journal/log/log_lines.hpp"
#include "server/journal/output.hpp"
#include "server/text/text.hpp"

#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/basic_file_sink.h>

#include <utility>

#if defined(_WIN32) && !defined(SPDLOG_WCHAR_FILENAMES)
#error "On Windows, build spdlog with SPDLOG_WCHAR_FILENAMES, so that it can open any path."
#endif

namespace ambit::journal {
namespace {

/// More than a line takes, unless its ids or its text are very long.
constexpr std::size_t change_bytes = 128;
constexpr std::size_t other_line_bytes = 256;
constexpr std::uint64_t least_archive_bytes = std::uint64_t{2} << 20;
constexpr std::size_t most_owed_commands = 1000;

LogFilter filter_of(const JournalOptions& options) {
    LogFilter filter{.observers = options.log_observers};
    std::ranges::sort(filter.observers);
    for (const std::string& name : options.log_events) {
        if (event_kind(name) > EventKind::clock) {
            throw std::invalid_argument("the log cannot be filtered by " + text::json_string(name) +
                                        ": choose from enter, leave, set, join, quit, shot, clock");
        }
        filter.events.push_back(event_kind(name));
    }
    return filter;
}

/// A logger that writes each message as it is, at once, and throws if it cannot.
std::unique_ptr<spdlog::logger> open_logger(const std::filesystem::path& file) {
    spdlog::file_event_handlers handlers;
    handlers.after_open = [](const spdlog::filename_t&, std::FILE* stream) {
        std::setvbuf(stream, nullptr, _IONBF, 0);
    };
    auto logger = std::make_unique<spdlog::logger>(
        "interest", std::make_shared<spdlog::sinks::basic_file_sink_st>(file, true, handlers));
    logger->set_formatter(
        std::make_unique<spdlog::pattern_formatter>("%v", spdlog::pattern_time_type::utc, ""));
    logger->set_error_handler([](const std::string& error) { throw std::runtime_error(error); });
    return logger;
}

class LogWriter final : public Output {
public:
    LogWriter(const std::filesystem::path& run, const JournalOptions& options)
        : run_(run),
          lines_(filter_of(options), [this](std::string_view piece) { write(piece); }),
          cap_bytes_(bytes_in(options.max_total_mb)),
          // The cap must hold the open file, the one before it, and that one's compressed form.
          file_limit_(std::min(bytes_in(options.max_file_mb), cap_bytes_ / 3)),
          cap_(run, FileKind::log, cap_bytes_) {}

    void take_info(const RunInfo& info) override { info_ = info; }

    void resume(const RunState& state, const std::optional<Gap>& gap, bool) override {
        flush();
        if (!logger_ || file_bytes_ >= file_limit_) {
            open_next(state);
        }
        for (const auto& [time, command] : owed_commands_) {
            lines_.command(state.tick, time, command);
        }
        if (gap) {
            lines_.gap(state.tick, *gap);
        }
        write_sets(state);
    }

    void add(const Frame& frame, const RunState& before) override {
        if (frame.tick > before.tick) {
            make_room(frame.changes.size(), frame.presences.size() + frame.shots.size(), before);
        }
        lines_.events(frame);
        extend(unwritten_, gap_of(frame));
        extend(in_file_, gap_of(frame));
        keep_commands(frame);
    }

    void skip(const Frame& frame) override { keep_commands(frame); }

    void flush() override {
        if (logger_) {
            require_present(file_, in_file_, unwritten_);
        }
        lines_.flush();
        unwritten_.reset();
        if (logger_) {
            owed_commands_.clear();
        }
    }

    void stop(const RunState& state, const std::optional<Gap>& gap) override {
        std::size_t leaves = 0;
        for (const auto& [id, observer] : state.observers) {
            leaves += observer.set.size();
        }
        make_room(leaves, state.clients.size(), state);
        lines_.close_all(state);
        if (gap) {
            lines_.gap(gap->last_tick, *gap);
        }
        lines_.stop((gap ? gap->last_tick : state.tick) + 1, state.time);
        flush();
        logger_.reset();
    }

    std::optional<Gap> abandon() noexcept override {
        lines_.discard();
        logger_.reset();
        // A line that was half written would stop jq.
        std::error_code ignored;
        if (file_bytes_ > 0) {
            std::filesystem::resize_file(file_, file_bytes_, ignored);
        } else if (!file_.empty()) {
            remove_file(std::exchange(file_, {}), ignored);
            --part_;
        }
        return std::exchange(unwritten_, {});
    }

    void tidy(bool finish) override {
        // Twice the pace of the log, so that one file is done before the next is.
        const std::uint64_t fresh = total_bytes_ - std::exchange(total_at_tidy_, total_bytes_);
        archiver_.work(finish ? UINT64_MAX : std::max(2 * fresh, least_archive_bytes), cap_);
    }

    [[nodiscard]] std::uint64_t bytes_written() const override { return total_bytes_; }

    [[nodiscard]] double capacity() const override {
        return static_cast<double>(cap_bytes_ - file_limit_) / archiver_.ratio();
    }

private:
    void keep_commands(const Frame& frame) {
        for (const Frame::Command& command : frame.commands) {
            if (owed_commands_.size() < most_owed_commands) {
                owed_commands_.emplace_back(frame.time, command);
            }
        }
    }

    void open_next(const RunState& state) {
        logger_.reset();
        if (!file_.empty()) {
            archiver_.add(file_);
        }
        file_ = run_ / file_name(FileKind::log, ++part_);
        file_bytes_ = 0;
        in_file_.reset();
        logger_ = open_logger(file_);
        lines_.start(info_, state.tick, state.time, part_);
    }

    /// Starts a new file if this one has no room for a tick's lines, and at least as much news as
    /// sets: under a tiny limit, each tick would otherwise repeat every set.
    void make_room(std::size_t changes, std::size_t other_lines, const RunState& before) {
        const std::uint64_t size = file_bytes_ + lines_.size();
        const std::uint64_t coming = changes * change_bytes + (other_lines + 1) * other_line_bytes;
        if (size + coming > file_limit_ && size > 2 * sets_bytes_) {
            flush();
            open_next(before);
            write_sets(before);
        }
    }

    void write_sets(const RunState& state) {
        const std::uint64_t before = file_bytes_;
        if (state.cluster) {
            lines_.cluster(state.tick, *state.cluster);
        }
        lines_.sets(state);
        flush();
        sets_bytes_ = file_bytes_ - before;
    }

    void write(std::string_view piece) {
        cap_.make_room(piece.size());
        logger_->log(spdlog::level::info, spdlog::string_view_t(piece));
        file_bytes_ += piece.size();
        total_bytes_ += piece.size();
        unwritten_.reset();
        archiver_.sample(piece);
    }

    std::filesystem::path run_;
    RunInfo info_;
    LogLines lines_;
    std::uint64_t cap_bytes_;
    std::uint64_t file_limit_;
    DiskCap cap_;
    LogArchiver archiver_;

    std::uint32_t part_ = 0;
    std::filesystem::path file_;
    std::unique_ptr<spdlog::logger> logger_;
    std::uint64_t file_bytes_ = 0;
    std::uint64_t sets_bytes_ = 0;
    std::optional<Gap> unwritten_;
    std::optional<Gap> in_file_;
    /// Those that may not be in a file yet. After a failure they are written again.
    std::vector<std::pair<UtcTime, Frame::Command>> owed_commands_;

    std::uint64_t total_bytes_ = 0;
    std::uint64_t total_at_tidy_ = 0;
};

}  // namespace

void check_log_filter(const JournalOptions& options) {
    filter_of(options);
}

std::unique_ptr<Output> make_log_writer(const std::filesystem::path& run,
                                        const JournalOptions& options) {
    return std::make_unique<LogWriter>(run, options);
}

}  // namespace ambit::journal
