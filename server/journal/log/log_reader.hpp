#pragma once

#include "server/journal/files/compression.hpp"
#include "server/journal/files/file.hpp"
#include "server/journal/frame.hpp"
#include "server/journal/log/log_event.hpp"

namespace ambit::journal {

/// One line of the log. Only the fields of its kind are set.
struct LogEvent {
    Tick tick = 0;
    EventKind kind = EventKind::unknown;
    /// Without its newline. It and `reason` are valid until the next line is read.
    std::string_view line;

    std::optional<ObserverId> observer;
    EntityId entity = 0;
    std::string_view reason;

    /// What the rarer kinds hold, apart so that an enter or a leave need not clear it.
    struct Details {
        std::vector<EntityId> entities;
        std::string client_id;
        UtcTime time;
        double tick_rate = 0;
        std::uint32_t part = 1;
        LogFilter filter;
        Gap gap;
        /// With no shape or bodies.
        ShotRecord shot;
        /// With no regions.
        ClusterRecord cluster;
    } details;

    [[nodiscard]] bool is_change() const { return kind <= EventKind::leave; }
};

/// Parses one line after another, reusing its buffers.
class LogParser {
public:
    LogParser();
    LogParser(LogParser&&) noexcept;
    LogParser& operator=(LogParser&&) noexcept;
    ~LogParser();

    /// Throws std::invalid_argument if the line is not an event, or is of a newer format.
    void parse(std::string_view text, LogEvent& out);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Streams a run's log through its files, plain or compressed. It reads a run that is still going
/// or was killed as far as its last whole line. Damage throws std::invalid_argument that names the
/// file and the line.
class LogReader {
public:
    static constexpr std::size_t longest_line = std::size_t{64} << 20;

    explicit LogReader(std::filesystem::path run_folder);

    /// The `start` line of each file, with no `line`. Its `part` is what `open_part` takes.
    [[nodiscard]] std::vector<LogEvent> starts() const;
    /// Goes to the start of that file, or of the next that exists.
    void open_part(std::uint32_t part);

    /// The next event, or null at the end. On a live run a later call may find more.
    const LogEvent* next();

    /// The file and the line of the last event.
    [[nodiscard]] std::string place() const;
    /// How much of the files has been read, from 0 to 1.
    [[nodiscard]] double progress() const;

private:
    [[nodiscard]] std::optional<std::filesystem::path> following_file() const;
    void open(std::filesystem::path path);
    bool fill();
    std::size_t read_packed(std::span<char> out);
    std::optional<std::string_view> next_line();

    std::filesystem::path folder_;
    std::uint32_t part_ = 0;
    std::filesystem::path path_;
    File file_;
    std::uint64_t offset_ = 0;
    std::uint64_t line_number_ = 0;

    std::optional<Decompressor> decompressor_;
    std::string packed_;
    std::string_view unread_packed_;
    std::string text_;
    std::string_view unread_;
    LogParser parser_;
    LogEvent event_;
};

}  // namespace ambit::journal
