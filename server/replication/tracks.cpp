#include "server/replication/tracks.hpp"

#include "server/base/assert.hpp"

namespace ambit::replication {

using codec::Keyframe;
using codec::KeyframeDelta;

namespace {

/// 8°, in a keyframe's 256ths of a turn.
constexpr int max_heading_error = 6;

}  // namespace

Tracks::Tracks(float max_error_m, std::uint32_t tick_rate)
    : max_error_m_(max_error_m),
      refresh_ticks_(std::clamp(tick_rate * 2 / 5, 1U, KeyframeDelta::max_ticks / 2)) {}

void Tracks::update(const world::News& news, std::span<const Kind> kinds) {
    for (const world::News::Spawned& spawn : news.spawns) {
        const std::size_t slots = std::max<std::size_t>(paths_.size(), spawn.slot + 1);
        stamps_.resize(slots + 1, world::first_count);
        tracks_.resize(slots);
        paths_.resize(slots);
        AMBIT_ASSERT(!paths_[spawn.slot].moving);
        paths_[spawn.slot] = {};
        tracks_[spawn.slot].importance = kinds[spawn.kind].importance;
    }
    for (const auto& [slot, revision] : news.revisions) {
        if (std::exchange(tracks_[slot].revision, revision) != revision) {
            restamp(slot);
        }
    }
    for (const world::News::Move& move : news.moves) {
        Path& path = paths_[move.slot];
        path.pose = move.to;
        path.jumps = move.jumps;
        if (!std::exchange(path.moving, true)) {
            moving_.push_back(move.slot);
        }
    }
    for (const world::News::Spawned& spawn : news.spawns) {
        Path& path = paths_[spawn.slot];
        path.last_pose = path.pose;
        path.last_jumps = path.jumps;
        add_keyframe(spawn.slot, Keyframe::of(news.tick, path.pose, {}, path.jumps));
    }
    for (const Slot slot : news.despawns) {
        stop(slot, news.tick);
    }
    std::erase_if(moving_, [&](Slot slot) {
        paths_[slot].moving = paths_[slot].alive && follow(slot, news.tick);
        return !paths_[slot].moving;
    });
}

bool Tracks::follow(Slot slot, Tick now) {
    Path& path = paths_[slot];
    Track& track = tracks_[slot];
    const Pose pose = path.pose;
    const bool jumped = std::exchange(path.last_jumps, path.jumps) != path.jumps;
    const Vec2 step = jumped ? Vec2{} : pose.position - path.last_pose.position;
    const bool still = std::exchange(path.last_pose, pose) == pose && !jumped;
    track.position = pose.position;

    const Keyframe& last = keyframe(slot);
    const Keyframe next = Keyframe::of(now, pose, step, path.jumps);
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

void Tracks::stop(Slot slot, Tick now) {
    Path& path = paths_[slot];
    path.alive = false;
    const Keyframe& last = keyframe(slot);
    const Keyframe next = Keyframe::of(now, path.pose, {}, path.jumps);
    if (!last.is_resting() || next.x != last.x || next.y != last.y ||
        next.heading != last.heading) {
        add_keyframe(slot, next);
    }
}

void Tracks::add_keyframe(Slot slot, const Keyframe& keyframe) {
    Track& track = tracks_[slot];
    std::array<Keyframe, ring>& keyframes = paths_[slot].keyframes;
    for (std::uint32_t back = 0; back < Track::baselines; ++back) {
        const Keyframe& baseline = keyframes[(track.number - back) % ring];
        track.deltas[back] =
            baseline.tick != 0 ? codec::PackedDelta::of(KeyframeDelta::between(baseline, keyframe))
                               : codec::PackedDelta{};
    }
    keyframes[++track.number % ring] = keyframe;
    track.tick = keyframe.tick;
    restamp(slot);
}

}  // namespace ambit::replication
