#include "server/replication/tracks.hpp"

namespace ambit::replication {

using rules::Keyframe;
using rules::KeyframeDelta;

namespace {

/// 8°, in a keyframe's 256ths of a turn.
constexpr int max_heading_error = 6;

}  // namespace

Tracks::Tracks(float max_error_m, std::uint32_t tick_rate)
    : max_error_m_(max_error_m),
      refresh_ticks_(std::clamp(tick_rate * 2 / 5, 1U, KeyframeDelta::max_ticks / 2)) {}

void Tracks::update(const world::State& world) {
    stamps_.resize(world.entities.size(), world::first_count);
    tracks_.resize(world.entities.size());
    paths_.resize(world.entities.size());
    for (const Slot slot : world.touched) {
        if (!std::exchange(paths_[slot].watched, true)) {
            watched_.push_back(slot);
        }
        if (const std::uint32_t revision = world.entities[slot].revision;
            std::exchange(tracks_[slot].revision, revision) != revision) {
            restamp(slot);
        }
    }
    for (const Slot slot : world.spawned) {
        const world::Entity& entity = world.entities[slot];
        const Pose pose{entity.motion.position, entity.motion.heading};
        paths_[slot] = {.watched = true, .jumps = entity.jumps, .last = pose};
        tracks_[slot].importance = world.rules.kinds[entity.kind].importance;
        add_keyframe(slot, Keyframe::of(world.tick(), pose, {}, entity.jumps));
    }
    std::erase_if(watched_, [&](Slot slot) {
        const world::Entity& entity = world.entities[slot];
        paths_[slot].watched = entity.alive && follow(slot, entity, world.tick());
        return !paths_[slot].watched;
    });
}

bool Tracks::follow(Slot slot, const world::Entity& entity, Tick now) {
    Path& path = paths_[slot];
    Track& track = tracks_[slot];
    const Pose pose{entity.motion.position, entity.motion.heading};
    const bool jumped = std::exchange(path.jumps, entity.jumps) != entity.jumps;
    const Vec2 step = jumped ? Vec2{} : pose.position - path.last.position;
    const bool still = !jumped && std::exchange(path.last, pose) == pose;
    path.last = pose;
    track.position = pose.position;

    const Keyframe& last = keyframe(slot);
    const Keyframe next = Keyframe::of(now, pose, step, entity.jumps);
    const float error = distance(last.position_at(static_cast<Moment>(now)), pose.position);
    const int turn = std::abs(static_cast<std::int8_t>(next.heading - last.heading));
    const bool settled = last.is_resting() && next.x == last.x && next.y == last.y && turn == 0;
    if (jumped || (!settled && (error > max_error_m_ || turn >= max_heading_error || still ||
                                now - last.tick >= refresh_ticks_))) {
        track.urgent = jumped || error > 3 * max_error_m_;
        track.drift += static_cast<std::uint32_t>(std::min(error, 10.0F) * 100);
        add_keyframe(slot, next);
    }
    return !still;
}

void Tracks::add_keyframe(Slot slot, const Keyframe& keyframe) {
    Track& track = tracks_[slot];
    std::array<Keyframe, ring>& keyframes = paths_[slot].keyframes;
    for (std::uint32_t back = 0; back < Track::baselines; ++back) {
        const Keyframe& baseline = keyframes[(track.number - back) % ring];
        track.deltas[back] =
            baseline.tick != 0 ? KeyframeDelta::between(baseline, keyframe) : KeyframeDelta{};
    }
    keyframes[++track.number % ring] = keyframe;
    track.tick = keyframe.tick;
    restamp(slot);
}

}  // namespace ambit::replication
