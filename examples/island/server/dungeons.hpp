#pragma once

#include "server/level.hpp"
#include "server/parties.hpp"

namespace island {

/// The open dungeons: one for each party that has a player inside. All share one map's walls.
class Dungeons {
public:
    explicit Dungeons(Map map) : map_(std::make_shared<const Map>(std::move(map))) {}

    /// Sends the player to the party's dungeon. True if it had to be opened.
    bool enter(World& world, EntityId player, PartyId party);
    /// Runs each dungeon, and closes those with no player.
    void tick(World& world);

    [[nodiscard]] Level& level(SpaceId space) { return levels_.at(space); }

private:
    std::shared_ptr<const Map> map_;
    std::map<PartyId, SpaceId> spaces_;
    std::map<SpaceId, Level> levels_;
};

}  // namespace island
