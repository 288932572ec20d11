#include "server/journal/log_archiver.hpp"
#include "server/journal/log_lines.hpp"
#include "server/journal/output.hpp"
#include "server/journal/text.hpp"

#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/basic_file_sink.h>

#include <utility>

namespace ambit::journal {
namespace {

/// Lines are written once there are this many bytes, while they are still in the cache.
constexpr std::size_t write_bytes = std::size_t{128} << 10;
constexpr std::uint64_t least_archive_bytes = std::uint64_t{2} << 20;
/// About what zstd leaves of such lines, until this run's own have been measured.
constexpr double usual_ratio = 0.12;

LogFilter filter_of(const JournalOptions& options) {
    LogFilter filter{.observers = options.log_observers};
    std::ranges::sort(filter.observers);
    for (const std::string& name : options.log_events) {
        if (event_kind(name) > EventKind::clock) {
            throw std::invalid_argument("the log cannot be filtered by " + json_string(name) +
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

/// What a stop does to a state: it closes every set, in a tick of its own.
Frame closing_frame(const RunState& state) {
    Frame frame{.tick = state.tick + 1, .time = state.time};
    for (const ObserverId observer : sorted_ids(state.observers)) {
        for (const EntityId entity : state.observers.at(observer).set) {
            frame.changes.push_back({observer, entity, std::numeric_limits<float>::infinity(),
                                     false, Reason::observer_removed});
        }
    }
    for (const ObserverId observer : sorted_ids(state.clients)) {
        frame.presences.push_back({observer, false, state.client_id_of(observer), "", "stopped"});
    }
    return frame;
}

class LogWriter final : public Output {
public:
    LogWriter(const std::filesystem::path& run, const JournalOptions& options, const RunInfo& info)
        : run_(run),
          lines_(info, filter_of(options)),
          cap_bytes_(bytes_in(options.max_total_mb)),
          // The cap must hold the open file, the one before it, and that one's compressed form.
          file_limit_(std::min(bytes_in(options.max_file_mb), cap_bytes_ / 3)),
          cap_(run, FileKind::log, cap_bytes_) {}

    void resume(const RunState& state, const std::optional<Gap>& gap, bool) override {
        flush();
        unwritten_ = gap;
        if (!logger_ || file_bytes_ >= file_limit_) {
            open_next(state);
        }
        if (gap) {
            LogLines::gap(state.tick, *gap, buffer_);
        }
        write_sets(state);
    }

    void add(const Frame& frame, const RunState& before) override {
        const std::size_t earlier = buffer_.size();
        lines_.events(frame, buffer_);
        // A file holds at least as much news as sets, however small the limit.
        const std::uint64_t size = file_bytes_ + buffer_.size();
        if (size > file_limit_ && file_bytes_ + earlier > 2 * sets_bytes_ &&
            frame.tick > before.tick) {
            const std::string lines = buffer_.substr(earlier);
            buffer_.resize(earlier);
            flush();
            open_next(before);
            write_sets(before);
            buffer_ = lines;
        }
        extend(unwritten_, gap_of(frame));
        if (buffer_.size() >= write_bytes) {
            flush();
        }
    }

    void flush() override {
        if (!buffer_.empty()) {
            cap_.make_room(buffer_.size());
            logger_->log(spdlog::level::info, spdlog::string_view_t(buffer_));
            file_bytes_ += buffer_.size();
            total_bytes_ += buffer_.size();
            measure_ratio();
            buffer_.clear();
        }
        unwritten_.reset();
    }

    void stop(const RunState& state, const std::optional<Gap>& gap) override {
        const Frame closing = closing_frame(state);
        add(closing, state);
        if (gap) {
            LogLines::gap(gap->last_tick, *gap, buffer_);
        }
        LogLines::stop(gap ? gap->last_tick + 1 : closing.tick, state.time, buffer_);
        flush();
        logger_.reset();
    }

    std::optional<Gap> abandon() noexcept override {
        buffer_.clear();
        logger_.reset();
        // A line that was half written would stop jq.
        std::error_code ignored;
        if (file_bytes_ > 0) {
            std::filesystem::resize_file(file_, file_bytes_, ignored);
        } else if (!file_.empty()) {
            std::filesystem::remove(std::exchange(file_, {}), ignored);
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
        return static_cast<double>(cap_bytes_ - file_limit_) / ratio_;
    }

private:
    void open_next(const RunState& state) {
        logger_.reset();
        if (!file_.empty()) {
            archiver_.add(file_);
        }
        file_ = run_ / file_name(FileKind::log, ++part_);
        file_bytes_ = 0;
        logger_ = open_logger(file_);
        lines_.start(state.tick, state.time, part_, buffer_);
    }

    void write_sets(const RunState& state) {
        lines_.sets(state, buffer_);
        sets_bytes_ = buffer_.size();
        flush();
        buffer_.shrink_to_fit();
    }

    /// Keeps the newest lines, and now and then compresses them to see how well they pack.
    void measure_ratio() {
        if (total_bytes_ < next_measure_) {
            return;
        }
        sample_.append(buffer_, 0, write_bytes);
        if (sample_.size() >= write_bytes) {
            ratio_ = archiver_.ratio_of(sample_);
            sample_.clear();
            next_measure_ = total_bytes_ + 100 * write_bytes;
        }
    }

    std::filesystem::path run_;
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
    std::string buffer_;
    std::optional<Gap> unwritten_;

    std::uint64_t total_bytes_ = 0;
    std::uint64_t total_at_tidy_ = 0;
    std::string sample_;
    std::uint64_t next_measure_ = 10 * write_bytes;
    double ratio_ = usual_ratio;
};

}  // namespace

void check_log_filter(const JournalOptions& options) {
    filter_of(options);
}

std::unique_ptr<Output> make_log_writer(const std::filesystem::path& run,
                                        const JournalOptions& options, const RunInfo& info) {
    return std::make_unique<LogWriter>(run, options, info);
}

}  // namespace ambit::journal
