#pragma once

#include "server/journal/log/log_event.hpp"
#include "server/journal/run_state.hpp"

namespace ambit::journal {

/// Spells the lines of the interest log, and passes them on in pieces of whole lines, so that a
/// tick of any size takes little memory.
class LogLines {
public:
    /// A piece is passed on at this size, while it is still in the cache.
    static constexpr std::size_t piece_bytes = std::size_t{128} << 10;

    LogLines(LogFilter filter, std::function<void(std::string_view)> write);

    /// `part` is the file's number in the run.
    void start(const RunInfo& info, Tick tick, UtcTime time, std::uint32_t part);
    void cluster(Tick tick, const ClusterRecord& cluster);
    void sets(const RunState& state);
    /// The frame's clock, commands, cluster, changes, joins, quits, handoffs and shots.
    void events(const Frame& frame);
    void command(Tick tick, UtcTime time, const Frame::Command& command);
    void gap(Tick tick, const Gap& gap);
    /// Closes every set and client, in the tick after the state's.
    void close_all(const RunState& state);
    void stop(Tick tick, UtcTime time);

    /// How much is waiting to be passed on.
    [[nodiscard]] std::size_t size() const { return out_.size(); }
    void flush();
    void discard() { out_.clear(); }

private:
    void changes(Tick tick, std::span<const Change> changes);
    void presence(Tick tick, const Frame::Presence& presence);
    void handoff(Tick tick, const Frame::Handoff& handoff);
    void flush_if_full();

    LogFilter filter_;
    std::function<void(std::string_view)> write_;
    std::string out_;
    std::optional<std::chrono::sys_seconds> last_clock_;
};

/// Distances are logged and recorded to the nearest centimetre. It must be finite.
[[nodiscard]] inline std::uint64_t centimetres(float metres) {
    return static_cast<std::uint64_t>(std::llrint(double{metres} * 100));
}

}  // namespace ambit::journal
