#pragma once

#include "proto/codec/packet_tail.hpp"
#include "server/world/news.hpp"
#include "server/world/records.hpp"

#include <array>

namespace ambit::replication {

/// What there is to send about an entity. Every client gets the same keyframes, so deciding that
/// one is needed, quantising it and encoding its differences are all done once, not once for each
/// pair.
struct alignas(64) Track {
    static constexpr std::uint32_t baselines = 7;

    Tick tick = 0;
    /// Counts keyframes.
    std::uint32_t number = world::first_count;
    /// The entity's own, copied here to save a visit to it.
    std::uint32_t revision = 0;
    /// The sum of the errors that keyframes have corrected, in centimetres.
    std::uint32_t drift = world::first_count;
    /// The latest keyframe was a sharp turn, whose loss would show before it could be noticed.
    bool urgent = false;
    /// deltas[i] leads to the latest keyframe from the one i + 1 before it.
    std::array<codec::PackedDelta, baselines> deltas;
    // These are read only when a budget binds.
    float importance = 1;
    Vec2 position;
};

class Tracks {
public:
    Tracks(float max_error_m, std::uint32_t tick_rate);

    /// Makes the keyframes that this tick's moves call for.
    void update(const world::News& news, std::span<const Kind> kinds);

    /// A number that is never 0, and changes whenever the entity has something new. That of
    /// `no_slot` is 1, so a scan of slots needs no branch.
    [[nodiscard]] std::uint32_t stamp(Slot slot) const { return stamps_[slot + 1]; }
    [[nodiscard]] const Track& track(Slot slot) const { return tracks_[slot]; }
    [[nodiscard]] const codec::Keyframe& keyframe(Slot slot) const {
        return paths_[slot].keyframes[tracks_[slot].number % ring];
    }
    /// The latest from before that tick, unless the entity was spawned in it.
    [[nodiscard]] const codec::Keyframe& keyframe_before(Slot slot, Tick tick) const {
        const codec::Keyframe& earlier = paths_[slot].keyframes[(tracks_[slot].number - 1) % ring];
        return keyframe(slot).tick == tick && earlier.tick != 0 ? earlier : keyframe(slot);
    }

private:
    static constexpr std::uint32_t ring = Track::baselines + 1;

    struct Path {
        /// Whether the entity is in `moving_`.
        bool moving = false;
        bool alive = true;
        /// As of this tick, and of the last one in which it was followed.
        std::uint32_t jumps = 0;
        std::uint32_t last_jumps = 0;
        Pose pose;
        Pose last_pose;
        std::array<codec::Keyframe, ring> keyframes;
    };

    /// False once the entity rests just where its keyframe says.
    bool follow(Slot slot, Tick now);
    /// Gives a despawned entity a last keyframe, at rest where it ended.
    void stop(Slot slot, Tick now);
    void add_keyframe(Slot slot, const codec::Keyframe& keyframe);
    void restamp(Slot slot) { stamps_[slot + 1] = std::max(stamp(slot) + 1, 1U); }

    float max_error_m_;
    Tick refresh_ticks_;
    std::vector<std::uint32_t> stamps_{1};
    std::vector<Track> tracks_;
    std::vector<Path> paths_;
    /// Entities that move, or that clients think do. The rest cost nothing.
    std::vector<Slot> moving_;
};

}  // namespace ambit::replication
