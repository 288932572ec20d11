#pragma once

#include "server/base/percentiles.hpp"
#include "server/net/status_board.hpp"

namespace ambit::net {

/// The figures of a run's steady part: from its last new peak of clients, and only while it has
/// any.
class Report {
public:
    /// Call after each tick, with the CPU time of the whole process so far.
    void note_tick(const ServerStatus& status, double busy_s, double cpu_s);

    [[nodiscard]] std::string json(double peak_rss_mb) const;
    /// A line for a person.
    [[nodiscard]] std::string summary() const;

private:
    struct Steady {
        std::uint64_t late_ticks = 0;
        std::uint64_t client_ticks = 0;
        double cpu_s = 0;
        Percentiles tick_ms{0.01};
        core::Counters counters;
    };

    std::size_t peak_clients_ = 0;
    Steady steady_;
    ServerStatus last_;
    double last_cpu_s_ = 0;
};

}  // namespace ambit::net
