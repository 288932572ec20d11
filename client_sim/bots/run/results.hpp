#pragma once

#include "client_sim/bots/arena_bot.hpp"
#include "client_sim/bots/bot.hpp"

namespace ambit::sim {

/// What a run found, from when its last bot had joined.
struct Results {
    double seconds = 0;
    /// How long the server had been silent at the end.
    double silent_s = 0;
    std::size_t connected = 0;
    std::size_t dropped = 0;
    std::map<std::string, std::size_t> drops;
    std::string last_drop_text;
    /// The share of the time that the simulator was working.
    double busy = 0;
    Traffic traffic;
    Waits waits;
    bool refereed = false;
    Findings findings;
    HitTally hits;
    HitTally hits_across_nodes;
    /// Over the whole run. Empty unless it was asked for.
    std::optional<DamageAudit> damage;
    std::vector<std::pair<std::string, GroupTally>> groups;
    /// Bad datagrams sent, and the replies that came to the sockets that sent only those.
    std::uint64_t junk_sent = 0;
    std::uint64_t junk_answered = 0;
    /// Of a ramp: the most bots that were held, and what gave out after that.
    std::optional<std::pair<std::size_t, std::string>> ramp;

    /// Why the run failed; empty if it did not.
    [[nodiscard]] std::vector<std::string> failures() const;
    [[nodiscard]] std::string json() const;
    [[nodiscard]] std::string text() const;
};

}  // namespace ambit::sim
