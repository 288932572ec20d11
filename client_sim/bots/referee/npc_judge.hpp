#pragma once

#include "client_sim/bots/referee/findings.hpp"
#include "client_sim/bots/referee/views.hpp"

#include <map>

namespace ambit::sim {

/// Judges the entities of `BotGame::npc_kinds`. Nobody is sent their exact state, so the evidence
/// is what the bots themselves hold: each bot is a witness against itself and against the others.
class NpcJudge {
public:
    /// A fault that one observer has had since some time.
    struct Case {
        Fault fault = Fault::none;
        double since = 0;
        double seen_at = 0;
        bool counted = false;
        bool excused = false;
    };
    struct Observer {
        const Client& client;
        const Truth& truth;
        const Views& views;
        std::map<EntityId, Case>& cases;
    };

    NpcJudge(const BotGame& game, Findings& findings) : game_(game), findings_(findings) {}

    /// Call about ten times a second for each observer.
    void judge(const Observer& observer, double now);

private:
    /// The newest word of an entity from any bot.
    struct Sighting {
        Vec3 position;
        SpaceId space = 0;
        Tick keyframe = 0;
        /// When a bot last bore this out, and when any bot last held the entity at all.
        double confirmed_at = 0;
        double held_at = 0;
    };

    [[nodiscard]] bool is_judged(const Replica& entity) const;
    void judge_held(const Observer& observer, const Replica& entity, double now);
    void find_missing(const Observer& observer, double now);
    void pursue(const Observer& observer, Fault fault, EntityId entity, Vec3 position, double now);

    const BotGame& game_;
    Findings& findings_;
    std::map<EntityId, Sighting> sightings_;
    double swept_at_ = 0;
};

}  // namespace ambit::sim
