#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ambit::cluster {

/// What a node shows at `/metrics`.
struct Figures {
    std::uint32_t nodes = 0;
    std::uint32_t ghosts = 0;
    bool is_paused = false;
    double checkpoint_age_s = 0;
    /// The most ticks that a frame which was applied in the last tick was behind.
    std::uint64_t ghost_lag_ticks = 0;

    // Totals since it started.
    std::uint64_t clients_in = 0;
    std::uint64_t clients_out = 0;
    std::uint64_t entities_in = 0;
    std::uint64_t entities_out = 0;
    std::uint64_t entities_restored = 0;
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_received = 0;
    std::uint64_t checkpoint_bytes = 0;
    std::uint64_t faults = 0;
};

/// What an operator is shown of one node.
struct NodeRow {
    std::uint32_t number = 0;
    std::string name;
    /// "live", "leaving", "stopping", "silent" or "dead".
    std::string_view state;
    std::string url;
    std::uint32_t clients = 0;
    std::uint32_t entities = 0;
    std::uint32_t ghosts = 0;
    std::uint32_t regions = 0;
    std::uint32_t spaces = 0;
    double busy = 0;
    bool is_self = false;
};

}  // namespace ambit::cluster
