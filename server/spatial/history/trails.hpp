#pragma once

#include "server/base/assert.hpp"
#include "server/spatial/history/poses.hpp"
#include "server/spatial/history/timeline.hpp"
#include "server/spatial/tree/cell_tree.hpp"

#include <deque>
#include <map>
#include <utility>

namespace ambit::spatial {

/// A stretch of a body's life with no teleport or change of shape in it.
struct Trail {
    static constexpr Tick never = std::numeric_limits<Tick>::max();

    EntityId entity = 0;
    Body body;
    Tick first = 0;
    Tick end = never;
    bool alive = true;
    /// It began with a change of shape, so the trail before leads smoothly into its first pose.
    bool continues = false;
    /// Holds every position that can still be asked for, with room to move.
    Box range;
    /// The same entity's trails before and after this one.
    Slot earlier = no_slot;
    Slot later = no_slot;

    [[nodiscard]] bool covers(Tick tick) const { return tick >= first && tick < end; }
};

/// A search tells its fetcher of each trail whose range the probe touches, and then of each whose
/// body was near the probe at that instant.
struct FetchNothing {
    void on_touched(Slot /*slot*/, const Instant& /*instant*/) const {}
    void on_near(Slot /*slot*/, const Instant& /*instant*/) const {}
};

/// Where every body has been: a ring of poses for each trail, and a tree of the trails in each
/// space. `History` and `History3` add the hitboxes, of which this knows only their *reach*: the
/// distance in the plane from the body's position to the furthest part of any.
///
/// The trees are flat for either kind of pose, since height can only add to a distance.
template <class BodyPose>
class Trails {
public:
    Trails(HistoryOptions options, Tick first)
        : time_{std::size_t{options.ticks} + 1, first, first} {}

    [[nodiscard]] const Timeline& time() const { return time_; }
    [[nodiscard]] std::size_t slots() const { return trails_.size(); }
    [[nodiscard]] const Trail& operator[](Slot slot) const { return trails_[slot]; }

    [[nodiscard]] const BodyPose* ring_of(Slot slot) const {
        AMBIT_ASSERT(slot < sketches_.size());
        return &poses_[slot * time_.ring];
    }

    [[nodiscard]] BodyPose present_pose(Slot slot) const { return pose_in(slot, time_.now); }

    /// The trail that ends at this one's first pose, if there is one and it ends no earlier than
    /// `since`.
    [[nodiscard]] Slot leading_into(Slot slot, Tick since) const {
        const Trail& trail = trails_[slot];
        return trail.continues && trail.first >= since ? trail.earlier : no_slot;
    }

    /// The entity's trail, if it has a body now.
    [[nodiscard]] Slot open_trail(EntityId entity) const {
        const Slot id = ids_.find(entity);
        return id != no_slot && trails_[newest_[id]].end == Trail::never ? newest_[id] : no_slot;
    }

    /// The trail that the entity was on at that moment, if any.
    [[nodiscard]] Slot trail_at(EntityId entity, Moment moment) const {
        const Slot id = time_.keeps(moment) ? ids_.find(entity) : no_slot;
        Slot slot = id != no_slot ? newest_[id] : no_slot;
        while (slot != no_slot && !trails_[slot].covers(static_cast<Tick>(moment))) {
            slot = trails_[slot].earlier;
        }
        return slot;
    }

    [[nodiscard]] std::optional<BodyPose> pose_at(EntityId entity, Moment moment) const {
        const Slot slot = trail_at(entity, moment);
        if (slot == no_slot) {
            return std::nullopt;
        }
        return pose_at(slot, time_.instant_of(moment));
    }

    /// `reach` is empty if the body's shape is unknown.
    Status add(EntityId entity, const Body& body, BodyPose pose, std::optional<float> reach) {
        if (open_trail(entity) != no_slot) {
            return Status::duplicate_id;
        }
        const Status status = reach ? admit(pose) : Status::unknown_id;
        if (status == Status::ok) {
            open(entity, body, pose, *reach);
        }
        return status;
    }

    /// The body has the pose from `since` on, which must not be after now.
    Status move(EntityId entity, Tick since, BodyPose pose) {
        const Slot slot = open_trail(entity);
        const Status status = slot != no_slot ? admit(pose) : Status::unknown_id;
        if (status == Status::ok) {
            const Tick tick = std::max({since, trails_[slot].first, time_.oldest()});
            record(slot, tick, pose);
            if (const Slot earlier = leading_into(slot, tick); earlier != no_slot) {
                record(earlier, tick, pose);
            }
        }
        return status;
    }

    Status teleport(EntityId entity, BodyPose pose, std::optional<SpaceId> space) {
        const Slot slot = open_trail(entity);
        const Status status = slot != no_slot ? admit(pose) : Status::unknown_id;
        if (status == Status::ok) {
            Body body = trails_[slot].body;
            body.space = space.value_or(body.space);
            close(slot);
            open(entity, body, pose, sketches_[slot].reach);
        }
        return status;
    }

    /// `reach` is empty if the shape is unknown.
    Status reshape(EntityId entity, ShapeId shape, std::optional<float> reach) {
        const Slot slot = open_trail(entity);
        if (slot == no_slot || !reach) {
            return Status::unknown_id;
        }
        Trail& trail = trails_[slot];
        if (trail.body.shape == shape) {
            return Status::ok;
        }
        if (trail.first == time_.now) {
            trail.body.shape = shape;
            set_reach(slot, *reach);
        } else {
            trail.end = time_.now;
            closed_.push_back(slot);
            const Body body{shape, trail.body.space, trail.body.layers};
            const Slot next = open(entity, body, present_pose(slot), *reach);
            trails_[next].continues = true;
        }
        return Status::ok;
    }

    void set_reach(Slot slot, float reach) {
        sketches_[slot].reach = reach;
        trees_.at(trails_[slot].body.space).update(entry_for(slot));
    }

    Status remove(EntityId entity) {
        Slot slot = open_trail(entity);
        if (slot == no_slot) {
            return Status::unknown_id;
        }
        close(slot);
        for (; slot != no_slot; slot = trails_[slot].earlier) {
            trails_[slot].alive = false;
        }
        return Status::ok;
    }

    /// Calls `forgotten(slot)` for each trail that ended too long ago to be asked for.
    template <class Forgotten>
    void advance(Tick ticks, Forgotten forgotten) {
        time_.now += ticks;
        while (!closed_.empty() && trails_[closed_.front()].end <= time_.oldest()) {
            forgotten(closed_.front());
            forget(closed_.front());
            closed_.pop_front();
        }
    }

    /// Answers a query. `hit_on(slot, pose, instant)` gives the hit, if any, on each body that the
    /// probe is within reach of. `fetcher` may start to fetch what `hit_on` will read.
    template <class BodyHit, class HitOn, class Fetcher = FetchNothing>
    Status search(const Probe& probe, const HitQuery& query, std::vector<BodyHit>& out,
                  HitOn hit_on, Fetcher fetcher = {}) const {
        if (!time_.keeps(query.moment)) {
            return Status::bad_moment;
        }
        const auto tree = trees_.find(query.space);
        if (tree == trees_.end()) {
            return Status::ok;
        }
        const Instant instant = time_.instant_of(query.moment);
        // Bodies are judged in batches, so that the waits for their poses overlap.
        std::array<Slot, 32> batch;
        std::size_t count = 0;
        const auto judge_batch = [&] {
            std::size_t near = 0;
            for (const Slot slot : std::span(batch.data(), std::exchange(count, 0))) {
                batch[near] = slot;
                const Vec2 at = in_plane(position_at(slot, instant));
                near += probe.touches(widened({at, at}, sketches_[slot].reach)) ? 1 : 0;
            }
            for (const Slot slot : std::span(batch.data(), near)) {
                fetcher.on_near(slot, instant);
            }
            for (const Slot slot : std::span(batch.data(), near)) {
                const Trail& trail = trails_[slot];
                if (!trail.covers(instant.tick) || trail.entity == query.ignore) {
                    continue;
                }
                if (std::optional<BodyHit> hit = hit_on(slot, pose_at(slot, instant), instant)) {
                    hit->entity = trail.entity;
                    hit->alive = trail.alive;
                    out.push_back(*hit);
                }
            }
        };
        tree->second.for_touched(probe, [&](const Entry& entry) {
            prefetch_line(&sketches_[entry.slot]);
            prefetch_line(ring_of(entry.slot) + instant.from);
            fetcher.on_touched(entry.slot, instant);
            batch[count++] = entry.slot;
            if (count == batch.size()) {
                judge_batch();
            }
        });
        judge_batch();
        std::sort(out.begin(), out.end(), [](const BodyHit& a, const BodyHit& b) {
            return a.distance != b.distance ? a.distance < b.distance : a.entity < b.entity;
        });
        out.resize(std::min(out.size(), query.max_hits));
        return Status::ok;
    }

private:
    /// The little of a trail that rules out most bodies near a query, kept apart to stay in the
    /// cache.
    struct Sketch {
        /// The ring of poses is filled up to this tick; the body has rested since.
        Tick last_moved = 0;
        float reach = 0;
    };

    [[nodiscard]] BodyPose pose_in(Slot slot, Tick tick) const {
        return ring_of(slot)[time_.place_of(tick, sketches_[slot].last_moved)];
    }

    /// These two mean nothing at an instant outside the trail.
    [[nodiscard]] auto position_at(Slot slot, const Instant& instant) const {
        const Instant at = time_.in_ring(instant, sketches_[slot].last_moved);
        return lerp(ring_of(slot)[at.from].position, ring_of(slot)[at.to].position, at.share);
    }

    [[nodiscard]] BodyPose pose_at(Slot slot, const Instant& instant) const {
        const Instant at = time_.in_ring(instant, sketches_[slot].last_moved);
        return blend(ring_of(slot)[at.from], ring_of(slot)[at.to], at.share);
    }

    [[nodiscard]] Entry entry_for(Slot slot) const {
        const Trail& trail = trails_[slot];
        const Box box = widened(trail.range, sketches_[slot].reach);
        return {box.min, box.max, slot, trail.body.layers};
    }

    Slot open(EntityId entity, const Body& body, const BodyPose& pose, float reach) {
        auto slot = static_cast<Slot>(trails_.size());
        if (spare_.empty()) {
            trails_.emplace_back();
            sketches_.emplace_back();
            poses_.resize(poses_.size() + time_.ring);
        } else {
            slot = spare_.back();
            spare_.pop_back();
        }
        trails_[slot] = {.entity = entity,
                         .body = body,
                         .first = time_.now,
                         .range = Box::around(in_plane(pose.position), 0)};
        sketches_[slot] = {time_.now, reach};
        poses_[slot * time_.ring + time_.now % time_.ring] = pose;
        Slot id = ids_.find(entity);
        if (id == no_slot) {
            id = ids_.insert(entity);
            newest_.resize(ids_.slots());
        } else {
            trails_[slot].earlier = newest_[id];
            trails_[newest_[id]].later = slot;
        }
        newest_[id] = slot;
        trees_.try_emplace(body.space, storage_, QuadtreeOptions{.leaf_size = 64})
            .first->second.insert(entry_for(slot));
        return slot;
    }

    void close(Slot slot) {
        trails_[slot].end = time_.now;
        closed_.push_back(slot);
        // A move in this same tick is no part of the trail, so nothing may blend towards it.
        for (const Slot ended : {slot, leading_into(slot, time_.now)}) {
            if (ended != no_slot) {
                sketches_[ended].last_moved = std::min(sketches_[ended].last_moved, time_.now - 1);
            }
        }
    }

    void forget(Slot slot) {
        const Trail& trail = trails_[slot];
        const auto tree = trees_.find(trail.body.space);
        tree->second.erase(slot);
        if (tree->second.size() == 0) {
            trees_.erase(tree);
        }
        if (trail.later != no_slot) {
            trails_[trail.later].earlier = no_slot;
        } else {
            ids_.erase(ids_.find(trail.entity));
        }
        spare_.push_back(slot);
    }

    void record(Slot slot, Tick tick, const BodyPose& pose) {
        time_.write(&poses_[slot * time_.ring], sketches_[slot].last_moved, tick,
                    std::span<const BodyPose, 1>(&pose, 1));
        if (!trails_[slot].range.contains(in_plane(pose.position))) {
            redraw_range(slot);
        }
    }

    /// The tree is touched only when a body leaves its range, which is then drawn around its recent
    /// path with room for several more steps ahead.
    void redraw_range(Slot slot) {
        Trail& trail = trails_[slot];
        const auto position_in = [&](Tick tick) { return in_plane(pose_in(slot, tick).position); };
        Box path = empty_box;
        const Tick first = std::max(trail.first, time_.oldest());
        const Tick last = sketches_[slot].last_moved;
        for (Tick tick = first; tick <= last; ++tick) {
            path = path.joined(Box::around(position_in(tick), 0));
        }
        const Vec2 here = position_in(last);
        const Vec2 step = here - position_in(std::max(first + 1, last) - 1);
        const Vec2 ahead = here + Box::around({}, 1e3F).clamp(step * 8);
        trail.range = path.joined({ahead, ahead}).grown(std::min(length(step), 1e3F));
        trees_.at(trail.body.space).update(entry_for(slot));
    }

    Timeline time_;
    IdTable ids_;
    /// Each id's latest trail.
    std::vector<Slot> newest_;
    std::vector<Trail> trails_;
    std::vector<Sketch> sketches_;
    std::vector<BodyPose> poses_;
    std::vector<Slot> spare_;
    std::deque<Slot> closed_;
    TreeStorage storage_;
    std::map<SpaceId, CellTree> trees_;
};

}  // namespace ambit::spatial
