#pragma once

#include <ambit/client/client.hpp>

#include <array>

namespace ambit::sim {

/// Where one bot has really been, from the exact states that the server sends to it alone.
class Truth {
public:
    /// Call after the bot's client has received anything.
    void update(const Client& client, double now) {
        const OwnState* own = client.own();
        if (own == nullptr || own->tick == tick) {
            return;
        }
        if (own->entity != entity || own->jumps != jumps) {
            steady_since = now;
        }
        const bool moved = own->motion.position != position;
        moving_since = moved && moving_since != HUGE_VAL ? moving_since : (moved ? now : HUGE_VAL);
        entity = own->entity;
        jumps = own->jumps;
        space = own->space;
        tick = own->tick;
        position = own->motion.position;
        heard_at = now;
        samples_[tick % samples_.size()] = {tick, position, jumps};
    }

    /// Empty unless a tick on each side is known, at most `max_gap` apart and with no teleport
    /// between.
    [[nodiscard]] std::optional<Vec2> at(Moment moment, Tick max_gap = 1) const {
        Tick before = static_cast<Tick>(moment);
        Tick after = before + 1;
        while (after - before <= max_gap) {
            const Sample& from = samples_[before % samples_.size()];
            const Sample& to = samples_[after % samples_.size()];
            if (from.tick != before) {
                --before;
            } else if (to.tick != after) {
                ++after;
            } else if (from.jumps != to.jumps) {
                break;
            } else {
                const double share =
                    (moment - static_cast<Moment>(before)) / static_cast<double>(after - before);
                return lerp(from.position, to.position, static_cast<float>(share));
            }
        }
        return std::nullopt;
    }

    /// 0 until the bot has one.
    EntityId entity = 0;
    Vec2 position;
    SpaceId space = 0;
    std::uint32_t jumps = 0;
    Tick tick = 0;
    // By the simulator's clock.
    double heard_at = -HUGE_VAL;
    /// Since it spawned or was last teleported.
    double steady_since = 0;
    double moving_since = HUGE_VAL;

private:
    struct Sample {
        Tick tick = 0;
        Vec2 position;
        std::uint32_t jumps = 0;
    };

    std::array<Sample, 64> samples_;
};

}  // namespace ambit::sim
