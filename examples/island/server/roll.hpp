#pragma once

#include "rules.hpp"

#include <algorithm>
#include <array>

namespace island {

/// A list of up to four players, each of whom drops off it unless added again in time. So a player
/// who has quit, or was lost with a node, does not hold a place for ever.
class Roll {
public:
    /// False if there is no room.
    bool add(EntityId player, Tick ticks) {
        const auto place = std::ranges::find(players_, contains(player) ? player : 0);
        if (place == players_.end()) {
            return false;
        }
        *place = player;
        ticks_left_[place - players_.begin()] = static_cast<std::uint32_t>(ticks);
        return true;
    }

    template <class Predicate>
    void remove_if(Predicate goes) {
        std::ranges::replace_if(players_, goes, EntityId{0});
    }

    /// It counts the ticks that were played, since a cluster that pauses skips tick numbers.
    void tick() {
        for (std::size_t place = 0; place < players_.size(); ++place) {
            if (players_[place] != 0 && --ticks_left_[place] == 0) {
                players_[place] = 0;
            }
        }
    }

    [[nodiscard]] bool contains(EntityId player) const {
        return std::ranges::count(players_, player) != 0;
    }

    [[nodiscard]] std::size_t size() const {
        return players_.size() - std::ranges::count(players_, EntityId{0});
    }

private:
    std::array<EntityId, 4> players_{};
    std::array<std::uint32_t, 4> ticks_left_{};
};

}  // namespace island
