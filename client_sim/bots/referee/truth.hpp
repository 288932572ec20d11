#pragma once

#include "server/rules/schema.hpp"

#include <ambit/client/client.hpp>

namespace ambit::sim {

/// How long a wrong view must last to count as a fault: a second, or four snapshots if that is
/// more.
double patience_s(const ServerInfo& info);

/// Under `interest.max_visible`, only this many of the nearest entities must be in a set.
std::size_t sure_places(const ServerInfo& info);

/// Where the newest news puts an entity that the client holds. Empty for null.
std::optional<Vec3> latest_position(const Client& client, const Replica* entity);

/// Whether the client's walls cross the line between two points.
bool is_blocked(const Client& client, Vec3 from, Vec3 to, SpaceId space);

/// How far above its position a body may be seen: 0 in a flat game.
float stature_of(const ServerInfo& info);

/// Where one bot has really been, from the exact states that the server sends to it alone.
class Truth {
public:
    /// Call after the bot's client has received anything.
    void update(const Client& client, double now);
    /// Call after it has made an input.
    void note_prediction(const Client& client);

    /// Empty unless a tick on each side is known, at most `max_snapshots` apart and with no
    /// teleport between.
    [[nodiscard]] std::optional<Vec3> at(Moment moment, Tick max_snapshots = 1) const;
    /// Whether the bot has not heard of itself for so long that it may be somewhere else.
    [[nodiscard]] bool is_stale(double now) const { return now > stale_at_; }

    /// Whether the bot rides on or steers this anchor, or is it, and so holds all who ride on it.
    [[nodiscard]] bool is_tied_to(EntityId other) const {
        return other == anchor || other == vehicle_anchor_;
    }

    [[nodiscard]] Vec3 eye_above(Vec3 feet) const { return feet + Vec3{0, 0, eye_height}; }
    [[nodiscard]] bool is_on_foot() const { return anchor == entity && !vehicle_anchor_; }

    /// 0 until the bot has one.
    EntityId entity = 0;
    Vec3 position;
    /// How far above that it looks from: at present, and over all its postures.
    float eye_height = 0;
    rules::EyeSpan eyes;
    /// The entity whose place decides who sees this one, and that place: the bot's own, or if it
    /// rides, those of the lowest carrier under it.
    EntityId anchor = 0;
    Vec3 anchor_position;
    SpaceId space = 0;
    std::uint32_t jumps = 0;
    Tick tick = 0;
    /// How long the server keeps the entity once the bot falls silent.
    double kept_s = 0;
    // By the simulator's clock.
    /// Since it spawned, was last teleported or was last stale.
    double steady_since = 0;
    double moving_since = HUGE_VAL;

private:
    struct Sample {
        Tick tick = 0;
        Vec3 position;
        std::uint32_t jumps = 0;
        /// False for a prediction that the server has not borne out.
        bool is_known = false;
    };

    void add_sample(const OwnState& own);
    void find_anchors(const Client& client, const OwnState& own);

    /// A ring, indexed by tick. Empty until the bot has an entity.
    std::vector<Sample> samples_;
    std::optional<EntityId> vehicle_anchor_;
    /// On its carrier, if it has one: what its keyframes tell of.
    Vec3 local_position_;
    Tick snapshot_ticks_ = 1;
    bool was_as_predicted_ = false;
    double stale_at_ = -HUGE_VAL;
};

}  // namespace ambit::sim
