#pragma once

#include "server/cluster/figures.hpp"
#include "server/core/counters.hpp"
#include "server/core/overload.hpp"

#include <ambit/journal/journal.hpp>
#include <ambit/world/operating.hpp>

#include <mutex>

namespace ambit::net {

struct ServerStatus {
    /// The upper bounds of `tick_buckets`, in seconds; one more bucket holds the rest.
    static constexpr std::array<double, 8> tick_bounds{0.001, 0.002, 0.004, 0.008,
                                                       0.016, 0.033, 0.066, 0.25};

    std::chrono::steady_clock::time_point last_tick = std::chrono::steady_clock::now();
    bool stopping = false;
    std::uint64_t ticks = 0;
    std::uint64_t late_ticks = 0;
    std::uint64_t skipped_ticks = 0;
    double busy_s = 0;
    std::array<std::uint64_t, tick_bounds.size() + 1> tick_buckets{};
    std::size_t clients = 0;
    std::size_t entities = 0;
    core::Overload overload = core::Overload::none;
    std::uint64_t http_over_limit = 0;
    std::uint64_t udp_lost_in = 0;
    std::uint64_t udp_lost_out = 0;
    core::Counters counters;
    JournalStatus journal;
    bool draining = false;
    /// The latest time that the clock has shown, though it may since have been set back.
    UtcTime latest_utc;
    /// May be null.
    std::shared_ptr<const GameMetrics> game_metrics;
    /// Empty on a lone server.
    std::optional<cluster::Figures> cluster;
    /// It has yet to join its cluster, or has lost its lease.
    bool paused = false;
};

/// Where the tick leaves its status for the HTTP threads, without ever waiting for them.
class StatusBoard {
public:
    void post(const ServerStatus& status) {
        if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) {
            status_ = status;
        }
    }

    [[nodiscard]] ServerStatus read() const {
        const std::scoped_lock lock(mutex_);
        return status_;
    }

private:
    mutable std::mutex mutex_;
    ServerStatus status_;
};

/// In Prometheus's text format.
std::string metrics_text(const ServerStatus& status);

}  // namespace ambit::net
