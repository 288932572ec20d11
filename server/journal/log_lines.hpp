#pragma once

#include "server/journal/log_event.hpp"
#include "server/journal/run_state.hpp"

namespace ambit::journal {

/// Spells the lines of the interest log. Each call appends whole lines to `out`.
class LogLines {
public:
    LogLines(const RunInfo& info, LogFilter filter);

    /// `part` is the file's number in the run.
    void start(Tick tick, UtcTime time, std::uint32_t part, std::string& out) const;
    void sets(const RunState& state, std::string& out) const;
    /// The frame's clock, changes, joins, quits and shots.
    void events(const Frame& frame, std::string& out);
    static void gap(Tick tick, const Gap& gap, std::string& out);
    static void stop(Tick tick, UtcTime time, std::string& out);

private:
    void changes(Tick tick, std::span<const Change> changes, std::string& out) const;

    double tick_rate_;
    Radii radii_;
    LogFilter filter_;
    std::optional<std::chrono::sys_seconds> last_clock_;
};

/// Distances are logged and recorded to the nearest centimetre. It must be finite.
[[nodiscard]] inline std::uint64_t centimetres(float metres) {
    return static_cast<std::uint64_t>(std::llrint(double{metres} * 100));
}

}  // namespace ambit::journal
