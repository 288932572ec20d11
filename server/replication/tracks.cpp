#include "server/replication/tracks.hpp"

#include "server/base/assert.hpp"
#include "server/base/prefetch.hpp"

namespace ambit::replication {

using codec::Keyframe;
using codec::KeyframeDelta;

namespace {

/// 8°, in a keyframe's 256ths of a turn.
constexpr int max_heading_error = 6;

/// Nearer than this to a carrier's centre, a rider is hardly moved by that error.
constexpr float least_fine_reach_m = 0.5F;

/// About how far a change of posture moves a hitbox.
constexpr float posture_error_m = 0.5F;

}  // namespace

Tracks::Tracks(float max_error_m, std::uint32_t tick_rate, bool has_height)
    : max_error_m_(max_error_m),
      refresh_ticks_(std::clamp(tick_rate * 2 / 5, 1U, KeyframeDelta::max_ticks / 2)),
      tick_seconds_(1 / static_cast<float>(tick_rate)),
      has_height_(has_height) {}

void Tracks::begin(const world::News& news, std::span<const Kind> kinds,
                   std::span<const Echo> echoes) {
    for (const world::News::Spawned& spawn : news.spawns) {
        const std::size_t slots = std::max<std::size_t>(paths_.size(), spawn.slot + 1);
        stamps_.resize(slots + 1, world::first_count << 16);
        tracks_.resize(slots);
        paths_.resize(slots);
        heights_.resize(has_height_ ? slots : 0);
        moves_.resize(slots, resting);
        AMBIT_ASSERT(moves_[spawn.slot] == resting);
        paths_[spawn.slot] = {kinds[spawn.kind].importance};
        tracks_[spawn.slot].is_ghost = false;
    }
    for (const world::News::Placed& placed : news.placings) {
        paths_[placed.slot].placed = placed;
    }
    for (const auto& [slot, revision] : news.revisions) {
        if (std::exchange(tracks_[slot].revision, revision) != revision) {
            const Stamp next = stamp(slot) + (1U << 16);
            stamps_[slot + 1] = next >> 16 != 0 ? next : next + (1U << 16);
        }
    }
    for (std::uint32_t index = 0; index < news.moves.size(); ++index) {
        if (const Slot slot = news.moves[index].slot;
            std::exchange(moves_[slot], index) == resting) {
            moving_.push_back(slot);
        }
    }
    for (const world::News::Spawned& spawn : news.spawns) {
        const world::News::Move& move = news.moves[moves_[spawn.slot]];
        Path& path = paths_[spawn.slot];
        path.jumps = move.jumps;
        path.pose = take_move(path, move);
        if (has_height_) {
            heights_[spawn.slot].climb = {news.heights[moves_[spawn.slot]],
                                          kinds[spawn.kind].tumbles};
        }
    }
    for (const Echo& echo : echoes) {
        take(echo);
    }
    for (const world::News::Spawned& spawn : news.spawns) {
        if (const Path& path = paths_[spawn.slot]; path.latest.tick == 0) {
            add_keyframe(spawn.slot, keyframe_of(spawn.slot, path.pose, news.tick));
        }
    }
    for (const Slot slot : news.despawns) {
        stop(slot, news);
    }
}

void Tracks::follow(const world::News& news, std::size_t part, std::size_t parts) {
    constexpr std::size_t ahead = 4;
    const std::size_t end = moving_.size() * (part + 1) / parts;
    for (std::size_t at = moving_.size() * part / parts; at < end; ++at) {
        const Slot coming = moving_[std::min(at + ahead, end - 1)];
        base::prefetch(&paths_[coming]);
        base::prefetch(&tracks_[coming]);
        if (const auto& earlier = paths_[moving_[std::min(at + ahead / 2, end - 1)]].earlier) {
            base::prefetch(earlier.get());
        }
        const Slot slot = moving_[at];
        std::uint32_t& state = moves_[slot];
        bool moves_on = false;
        if (state == stopping) {
            moves_on = follow(slot, Pose(paths_[slot].pose),
                              has_height_ ? &heights_[slot].climb.now() : nullptr,
                              paths_[slot].jumps, news.tick);
        } else if (state != despawned) {
            moves_on = follow(slot, take_move(paths_[slot], news.moves[state]),
                              has_height_ ? &news.heights[state] : nullptr, news.moves[state].jumps,
                              news.tick);
        }
        state = moves_on ? stopping : resting;
    }
}

void Tracks::finish() {
    std::erase_if(moving_, [&](Slot slot) { return moves_[slot] == resting; });
}

const Pose& Tracks::take_move(Path& path, const world::News::Move& move) {
    path.position = move.to.position;
    return path.placed && path.placed->carrier != 0 ? path.placed->local : move.to;
}

Keyframe Tracks::keyframe_of(Slot slot, const Pose& before, Tick now) const {
    const Path& path = paths_[slot];
    Keyframe keyframe =
        Keyframe::of(now, path.pose, path.pose.position - before.position, path.jumps);
    if (path.placed) {
        keyframe.carrier = path.placed->carrier & (~EntityId{0} >> 1);
        keyframe.passable = path.placed->passable;
        if (path.placed->reach > least_fine_reach_m) {
            keyframe.refine(path.pose.heading, turn_between(before.heading, path.pose.heading));
        }
    }
    if (has_height_) {
        heights_[slot].climb.complete(keyframe, path.pose.heading);
    }
    return keyframe;
}

bool Tracks::follow(Slot slot, const Pose& pose, const world::News::Height* height,
                    std::uint32_t jumps, Tick now) {
    Path& path = paths_[slot];
    Track& track = tracks_[slot];
    const bool jumped = std::exchange(path.jumps, jumps) != jumps;
    const Pose before = std::exchange(path.pose, pose);
    const bool climbs =
        height != nullptr &&
        heights_[slot].climb.advance(world::News::Height(*height), jumped, tick_seconds_);
    if (track.is_ghost) {
        return false;
    }
    const bool still = before == pose && !jumped && !climbs;

    const Keyframe& last = keyframe(slot);
    const Keyframe next = keyframe_of(slot, jumped ? pose : before, now);
    float error = distance(last.position_at(static_cast<Moment>(now)), pose.position);
    int turn = std::abs(static_cast<std::int8_t>(next.heading - last.heading));
    // An error in a carrier's heading is an error in its riders' positions.
    if (last.spin != 0 || (path.placed && path.placed->reach > least_fine_reach_m)) {
        const float angle =
            std::abs(turn_between(last.angle_at(static_cast<Moment>(now)), pose.heading));
        error += angle * path.placed->reach;
        turn = static_cast<int>(angle * Keyframe::fine_steps_per_radian / 256);
    }
    if (height != nullptr) {
        const float z = last.lift.z_after(static_cast<double>(now - last.tick));
        error = length(Vec2{error, z - height->z});
        error += last.lift.posture != next.lift.posture ? posture_error_m + max_error_m_ : 0;
        turn = heights_[slot].climb.has_turned(last, next) ? max_heading_error : turn;
    }
    const bool settled = last.is_resting() && next.has_pose_of(last);
    if (jumped || (!settled && (error > max_error_m_ || turn >= max_heading_error || still ||
                                now - last.tick >= refresh_ticks_))) {
        correct(slot, next, error);
    }
    return !still;
}

void Tracks::correct(Slot slot, const Keyframe& next, float error) {
    const Keyframe& last = keyframe(slot);
    Track& track = tracks_[slot];
    // A client that misses a landing draws the body falling on through the floor.
    const bool has_landed = last.lift.fall != 0 && next.lift.fall == 0;
    track.urgent = last.jumps != next.jumps || has_landed || error > 3 * max_error_m_;
    track.drift += static_cast<std::uint16_t>(std::min(error, 10.0F) * 100);
    add_keyframe(slot, next);
}

void Tracks::take(const Echo& echo) {
    tracks_[echo.slot].is_ghost = !echo.start;
    if (const Keyframe& last = keyframe(echo.slot);
        echo.keyframe && echo.keyframe->tick > last.tick) {
        const auto then = static_cast<Moment>(echo.keyframe->tick);
        correct(echo.slot, *echo.keyframe,
                distance(last.position_at(then), echo.keyframe->position_at(then)));
    }
    if (echo.start) {
        Path& path = paths_[echo.slot];
        path.pose = echo.start->pose;
        path.jumps = path.latest.tick != 0 ? path.latest.jumps : path.jumps;
    }
    if (echo.start && has_height_ && heights_[echo.slot].climb.now() != echo.start->height) {
        heights_[echo.slot].climb.advance(echo.start->height, false, tick_seconds_);
    }
}

Tick Tracks::tick_of(Slot slot, KeyframeNumber number) const {
    const Path& path = paths_[slot];
    const auto back = static_cast<KeyframeNumber>(tracks_[slot].number - number);
    if (back == 0) {
        return path.latest.tick;
    }
    return path.earlier && back <= Track::baselines ? (*path.earlier)[back - 1].tick : 0;
}

KeyframeNumber Tracks::number_of(Slot slot, Tick tick) const {
    KeyframeNumber number = tracks_[slot].number;
    for (std::uint32_t back = 0;
         back <= Track::baselines && (tick == 0 || tick_of(slot, number) != tick); ++back) {
        --number;
    }
    return number;
}

void Tracks::stop(Slot slot, const world::News& news) {
    Path& path = paths_[slot];
    if (std::uint32_t& state = moves_[slot]; state != resting) {
        if (has_height_) {
            Climb& climb = heights_[slot].climb;
            climb.stop(state != stopping ? news.heights[state] : climb.now());
        }
        if (state != stopping) {
            path.pose = take_move(path, news.moves[state]);
            path.jumps = news.moves[state].jumps;
        }
        state = despawned;
    }
    const Keyframe& last = keyframe(slot);
    const Keyframe next = keyframe_of(slot, path.pose, news.tick);
    if (!last.is_resting() || !next.has_pose_of(last) || next.carrier != last.carrier) {
        add_keyframe(slot, next);
    }
}

void Tracks::add_keyframe(Slot slot, const Keyframe& keyframe) {
    Track& track = tracks_[slot];
    Path& path = paths_[slot];
    if (path.latest.tick == 0) {
        track.deltas = {};
    } else {
        path.earlier = path.earlier ? std::move(path.earlier) : std::make_unique<Baselines>();
        std::shift_right(path.earlier->begin(), path.earlier->end(), 1);
        path.earlier->front() = path.latest;
    }
    for (std::uint32_t back = 0; path.earlier && back < Track::baselines; ++back) {
        const Keyframe& baseline = (*path.earlier)[back];
        if (baseline.tick == 0) {
            track.deltas[back] = {};
        } else if (has_height_) {
            const auto delta = codec::KeyframeDelta3::between(baseline, keyframe);
            const codec::PackedDelta3& packed = heights_[slot].deltas[back] =
                codec::PackedDelta3::of(delta);
            track.deltas[back].ticks = packed.bits != 0 ? delta.ticks : 0;
        } else {
            track.deltas[back] = codec::PackedDelta::of(KeyframeDelta::between(baseline, keyframe));
        }
    }
    path.latest = keyframe;
    ++track.number;
    track.tick = keyframe.tick & (~Tick{0} >> 2);
    stamps_[slot + 1] = (stamp(slot) & 0xFFFF0000) | track.number;
}

}  // namespace ambit::replication
