#pragma once

#include "proto/codec/packet_tail.hpp"
#include "server/replication/climb.hpp"
#include "server/world/news.hpp"
#include "server/world/records.hpp"

#include <array>

namespace ambit::replication {

/// Counts an entity's keyframes. Only differences matter, so it may wrap.
using KeyframeNumber = std::uint16_t;

/// What there is to send about an entity. Every client gets the same keyframes, so deciding that
/// one is needed, quantising it and encoding its differences are all done once, not once for each
/// pair.
struct alignas(64) Track {
    static constexpr std::uint32_t baselines = 7;

    Tick tick : 62 = 0;
    /// Another node makes its keyframes, so each is a tick old when it comes.
    bool is_ghost : 1 = false;
    /// The latest keyframe was a sharp turn, whose loss would show before it could be noticed.
    bool urgent : 1 = false;
    /// The entity's own, copied here to save a visit to it.
    std::uint32_t revision = 0;
    KeyframeNumber number = static_cast<KeyframeNumber>(world::first_count);
    /// The sum of the errors that keyframes have corrected, in centimetres.
    std::uint16_t drift = static_cast<std::uint16_t>(world::first_count);
    /// deltas[i] leads to the latest keyframe from the one i + 1 before it.
    std::array<codec::PackedDelta, baselines> deltas;
};

/// Changes whenever an entity has something new. Its low half is the keyframe's number, and its
/// high half, which is never 0, counts the ticks in which properties changed.
using Stamp = std::uint32_t;

constexpr bool differ_in_keyframes_alone(Stamp first, Stamp second) {
    return (first ^ second) >> 16 == 0;
}

/// What a cluster tells of an entity. A ghost's keyframes are its owner's, so a client that moves
/// between nodes finds that its baselines still hold.
struct Echo {
    /// Where the entity stood as this node took it over, on its carrier if it has one.
    struct Start {
        Pose pose;
        world::News::Height height;
    };

    Slot slot = no_slot;
    std::optional<codec::Keyframe> keyframe;
    /// Without this, it is a ghost.
    std::optional<Start> start;
};

class Tracks {
public:
    Tracks(float max_error_m, std::uint32_t tick_rate, bool has_height);

    /// Together these make the keyframes that a tick's moves call for. Between the first and the
    /// last, call `follow` once for each part; workers may do so at once.
    void begin(const world::News& news, std::span<const Kind> kinds, std::span<const Echo> echoes);
    void follow(const world::News& news, std::size_t part, std::size_t parts);
    void finish();

    /// That of `no_slot` is 1, so a scan of slots needs no branch.
    [[nodiscard]] Stamp stamp(Slot slot) const { return stamps_[slot + 1]; }
    [[nodiscard]] const Track& track(Slot slot) const { return tracks_[slot]; }
    /// What takes the place of one of the track's deltas, which then gives only its `ticks`. Null
    /// in a flat game.
    [[nodiscard]] const codec::PackedDelta3* with_height(Slot slot,
                                                         const codec::PackedDelta& delta) const {
        return has_height_ ? &heights_[slot].deltas[&delta - tracks_[slot].deltas.data()] : nullptr;
    }
    [[nodiscard]] Vec2 position(Slot slot) const { return paths_[slot].position; }
    [[nodiscard]] float importance(Slot slot) const { return paths_[slot].importance; }
    [[nodiscard]] const codec::Keyframe& keyframe(Slot slot) const { return paths_[slot].latest; }
    /// The latest from before that tick, unless the entity was spawned in it.
    [[nodiscard]] const codec::Keyframe& keyframe_before(Slot slot, Tick tick) const {
        const Path& path = paths_[slot];
        return path.latest.tick >= tick && path.earlier ? path.earlier->front() : path.latest;
    }
    /// Between a keyframe's number and its tick. For one that is no longer kept, these give 0, and
    /// a number that is the baseline of no delta.
    [[nodiscard]] Tick tick_of(Slot slot, KeyframeNumber number) const;
    [[nodiscard]] KeyframeNumber number_of(Slot slot, Tick tick) const;

private:
    using Baselines = std::array<codec::Keyframe, Track::baselines>;

    /// What `moves_` holds for a slot, unless it is the index of the entity's move in the news.
    static constexpr std::uint32_t resting = ~std::uint32_t{0};
    static constexpr std::uint32_t stopping = resting - 1;
    static constexpr std::uint32_t despawned = resting - 2;

    struct Path {
        float importance = 1;
        /// As of the last tick in which it was followed.
        std::uint32_t jumps = 0;
        /// In its carrier's coordinates, if it has one; and in the world's.
        Pose pose;
        Vec2 position;
        /// Empty for an entity that has never ridden, carried or been solid.
        std::optional<world::News::Placed> placed;
        codec::Keyframe latest;
        /// Those before it, the newest first. Most scenery never has any.
        std::unique_ptr<Baselines> earlier;
    };

    /// What a game with height keeps beside each path.
    struct Height {
        Climb climb;
        std::array<codec::PackedDelta3, Track::baselines> deltas;
    };

    /// Gives the pose that its keyframes are to show.
    static const Pose& take_move(Path& path, const world::News::Move& move);
    /// `before` is its pose a tick earlier.
    [[nodiscard]] codec::Keyframe keyframe_of(Slot slot, const Pose& before, Tick now) const;
    /// False once the entity rests just where its keyframe says. `height` is null in a flat game.
    bool follow(Slot slot, const Pose& pose, const world::News::Height* height, std::uint32_t jumps,
                Tick now);
    void take(const Echo& echo);
    /// `error` is how far the last keyframe had strayed.
    void correct(Slot slot, const codec::Keyframe& next, float error);
    /// Gives a despawned entity a last keyframe, at rest where it ended.
    void stop(Slot slot, const world::News& news);
    void add_keyframe(Slot slot, const codec::Keyframe& keyframe);

    float max_error_m_;
    Tick refresh_ticks_;
    float tick_seconds_;
    bool has_height_;
    std::vector<Stamp> stamps_{1};
    std::vector<Track> tracks_;
    std::vector<Path> paths_;
    std::vector<Height> heights_;
    std::vector<std::uint32_t> moves_;
    /// Entities that move, or that clients think do. The rest cost nothing.
    std::vector<Slot> moving_;
};

}  // namespace ambit::replication
