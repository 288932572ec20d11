#pragma once

#include "server/base/percentiles.hpp"

#include <ambit/client/client.hpp>

namespace ambit::sim {

enum class Fault : std::uint8_t {
    none,
    /// Shown, though out of view or in another space.
    ghost,
    /// Shown, though behind walls.
    hidden,
    missing,
    property,
    /// Shown with a property that is for its owner alone.
    leak,
};

struct Findings {
    std::uint64_t pairs_judged = 0;
    /// The same for a bot and an entity of `BotGame::npc_kinds` that it holds.
    std::uint64_t npc_pairs_judged = 0;
    /// Each fault counts once, however long it lasts.
    std::uint64_t ghosts = 0;
    std::uint64_t missing = 0;
    /// A value that stayed wrong for over a second, or one that was for its owner alone.
    std::uint64_t wrong_properties = 0;
    /// What would have been a fault, had the server not been short of bandwidth for that client.
    std::uint64_t late_for_budget = 0;
    /// Pairs in which distance and walls were not judged, since the observer's views are unknown.
    std::uint64_t pairs_with_custom_views = 0;
    Percentiles position_error_m{0.001};
    /// The longest that an entity in view moved with no news of it.
    double longest_silence_s = 0;

    /// With line of sight: pairs in range, and those of them that the client did not hold.
    std::uint64_t pairs_in_range = 0;
    std::uint64_t withheld = 0;
    /// Entities that stepped into sight after a second in range, and those that it could draw.
    std::uint64_t came_into_sight = 0;
    std::uint64_t already_held = 0;

    /// The first few faults, for a person.
    std::vector<std::string> examples;
    /// The last tick in which a pair was judged, and the last in which one that counts was wrong.
    Tick last_judged = 0;
    Tick last_wrong = 0;

    /// `distance` is infinite for a target that has left the game.
    void count(Fault fault, const Client& observer, EntityId target, float distance);
};

}  // namespace ambit::sim
