#pragma once

#include "server/inspector/verify/verify.hpp"
#include "server/journal/log/log_reader.hpp"

#include <set>

namespace ambit::inspector {

/// Reads a log once through, checking that enters and leaves alternate, that each `set` line is
/// what they add up to, and that a stop leaves no set open.
class LogCheck {
public:
    LogCheck(const std::filesystem::path& run, Verification& verification);

    /// Reads up to the end of a tick, and gives its changes, with no distances. False if the log
    /// cannot speak for all of that tick. Ticks must rise.
    bool changes_at(Tick tick, std::vector<Change>& out);
    /// Reads the rest.
    void finish(const Progress& progress);

    [[nodiscard]] bool is_empty() const { return part_ == 0; }
    [[nodiscard]] bool stopped() const { return stopped_; }
    [[nodiscard]] Tick last_tick() const { return last_tick_; }
    [[nodiscard]] const journal::LogFilter& filter() const { return filter_; }

private:
    void check(const journal::LogEvent& event);
    void check_start(const journal::LogEvent& event);
    void check_set(const journal::LogEvent& event);
    void check_change(const journal::LogEvent& event);
    void end_opening();
    void lose_track(Tick first_tick, Tick last_tick);
    void fail(const std::string& sentence);

    journal::LogReader reader_;
    Verification& verification_;
    /// Read, but of a later tick than has been asked for.
    const journal::LogEvent* ahead_ = nullptr;

    journal::LogFilter filter_;
    std::uint32_t part_ = 0;
    Tick last_tick_ = 0;
    bool stopped_ = false;
    /// The stretches that the log skips, as first and last ticks.
    std::vector<std::pair<Tick, Tick>> holes_;

    std::unordered_map<ObserverId, std::vector<EntityId>> sets_;
    /// Whether `sets_` follows the run. A filter can make that impossible.
    bool tracking_ = true;
    /// Whether the next `set` lines are news, as after a gap, and not to be compared.
    bool learning_ = true;
    /// The open sets that the present file has yet to list.
    std::set<ObserverId> unlisted_;
};

}  // namespace ambit::inspector
