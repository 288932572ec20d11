#include <ambit/spatial/history.hpp>

#include "server/base/assert.hpp"
#include "server/spatial/tree/cell_tree.hpp"

#include <deque>
#include <map>

namespace ambit {

using namespace spatial;

namespace {

constexpr Tick never = std::numeric_limits<Tick>::max();

struct BodyShape {
    std::vector<Hitbox> hitboxes;
    /// From the body's position to the furthest part of any hitbox.
    float reach = 0;
};

/// A stretch of a body's life with no teleport or change of shape in it.
struct Trail {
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
};

/// The little of a trail that rules out most bodies near a query, kept apart to stay in the cache.
struct Sketch {
    /// The ring of poses is filled up to this tick; the body has rested since.
    Tick last_moved = 0;
    /// Its shape's.
    float reach = 0;
};

bool is_valid(const Pose& pose) {
    return is_valid(pose.position) && std::isfinite(pose.heading);
}

/// How far a moment is from its tick to the next.
float share_of(Moment moment) {
    return static_cast<float>(moment - static_cast<Moment>(static_cast<Tick>(moment)));
}

/// A query's contact with one hitbox, and the point that it gives, in the hitbox's frame.
struct Touch {
    Contact contact;
    Vec2 point;
};

}  // namespace

struct History::State {
    [[nodiscard]] Tick oldest() const { return now - std::min<Tick>(now - start, ring - 1); }

    [[nodiscard]] bool keeps(Moment moment) const {
        return moment >= static_cast<Moment>(oldest()) && moment <= static_cast<Moment>(now);
    }

    [[nodiscard]] const Pose& pose(Slot slot, Tick tick) const {
        AMBIT_ASSERT(slot < sketches.size());
        return poses[slot * ring + std::min(tick, sketches[slot].last_moved) % ring];
    }

    /// Means nothing at a moment outside the trail.
    [[nodiscard]] Vec2 position_at(Slot slot, Moment moment) const {
        const auto tick = static_cast<Tick>(moment);
        return lerp(pose(slot, tick).position, pose(slot, tick + 1).position, share_of(moment));
    }

    [[nodiscard]] std::optional<Pose> pose_at(Slot slot, Moment moment) const {
        const auto tick = static_cast<Tick>(moment);
        if (tick < trails[slot].first || tick >= trails[slot].end) {
            return std::nullopt;
        }
        const float heading = pose(slot, tick).heading;
        return Pose{
            position_at(slot, moment),
            heading + turn_between(heading, pose(slot, tick + 1).heading) * share_of(moment)};
    }

    /// The entity's trail, if it has a body now.
    [[nodiscard]] Slot open_trail(EntityId entity) const {
        const Slot id = ids.find(entity);
        return id != no_slot && trails[newest[id]].end == never ? newest[id] : no_slot;
    }

    [[nodiscard]] Entry entry_for(Slot slot) const {
        const Trail& trail = trails[slot];
        const Box box = widened(trail.range, sketches[slot].reach);
        return {box.min, box.max, slot, trail.body.layers};
    }

    void open(EntityId entity, const Body& body, const Pose& first_pose) {
        auto slot = static_cast<Slot>(trails.size());
        if (spare.empty()) {
            trails.emplace_back();
            sketches.emplace_back();
            poses.resize(poses.size() + ring);
        } else {
            slot = spare.back();
            spare.pop_back();
        }
        trails[slot] = {entity, body, now, never, true, false, Box::around(first_pose.position, 0)};
        sketches[slot] = {now, shapes[static_cast<std::size_t>(body.shape)].reach};
        poses[slot * ring + now % ring] = first_pose;
        Slot id = ids.find(entity);
        if (id == no_slot) {
            id = ids.insert(entity);
            newest.resize(ids.slots());
        } else {
            trails[slot].earlier = newest[id];
            trails[newest[id]].later = slot;
        }
        newest[id] = slot;
        trees.try_emplace(body.space, storage, QuadtreeOptions{.leaf_size = 64})
            .first->second.insert(entry_for(slot));
    }

    void close(Slot slot) {
        trails[slot].end = now;
        // A move in this same tick is no part of the trail, so nothing may blend towards it.
        sketches[slot].last_moved = std::min(sketches[slot].last_moved, now - 1);
        closed.push_back(slot);
        if (const Slot earlier = leading_into(slot); earlier != no_slot) {
            sketches[earlier].last_moved = std::min(sketches[earlier].last_moved, now - 1);
        }
    }

    /// The trail that ends in this tick at this one's pose, if there is one.
    [[nodiscard]] Slot leading_into(Slot slot) const {
        return trails[slot].continues && trails[slot].first == now ? trails[slot].earlier : no_slot;
    }

    void move(Slot slot, const Pose& to) {
        Tick& last_moved = sketches[slot].last_moved;
        Pose* const recent = &poses[slot * ring];
        if (last_moved + 1 < now) {
            const Pose resting = pose(slot, now);
            for (Tick tick = std::max(last_moved, oldest()); tick < now; ++tick) {
                recent[tick % ring] = resting;
            }
        }
        recent[now % ring] = to;
        last_moved = now;
        if (!trails[slot].range.contains(to.position)) {
            redraw_range(slot);
        }
    }

    /// The trail that the entity was on at that moment, if any.
    [[nodiscard]] Slot trail_at(EntityId entity, Moment moment) const {
        const Slot id = keeps(moment) ? ids.find(entity) : no_slot;
        Slot slot = id != no_slot ? newest[id] : no_slot;
        while (slot != no_slot && (static_cast<Tick>(moment) < trails[slot].first ||
                                   static_cast<Tick>(moment) >= trails[slot].end)) {
            slot = trails[slot].earlier;
        }
        return slot;
    }

    void forget(Slot slot) {
        const Trail& trail = trails[slot];
        const auto tree = trees.find(trail.body.space);
        tree->second.erase(slot);
        if (tree->second.size() == 0) {
            trees.erase(tree);
        }
        if (trail.later != no_slot) {
            trails[trail.later].earlier = no_slot;
        } else {
            ids.erase(ids.find(trail.entity));
        }
        spare.push_back(slot);
    }

    /// The tree is touched only when a body leaves its range, which is then drawn around its recent
    /// path with room for several more steps ahead.
    void redraw_range(Slot slot) {
        Trail& trail = trails[slot];
        Box path = empty_box;
        for (Tick tick = std::max(trail.first, oldest()); tick <= now; ++tick) {
            path = path.joined(Box::around(pose(slot, tick).position, 0));
        }
        const Vec2 here = pose(slot, now).position;
        const Vec2 step = here - pose(slot, std::max(trail.first + 1, now) - 1).position;
        const Vec2 ahead = here + Box::around({}, 1e3F).clamp(step * 8);
        trail.range = path.joined({ahead, ahead}).grown(std::min(length(step), 1e3F));
        trees.at(trail.body.space).update(entry_for(slot));
    }

    /// Calls `touch_of(shape, origin, turn)` for each hitbox near the probe, in its own frame.
    template <class TouchOf>
    Status search(const Probe& probe, Vec2 origin, const HitQuery& query, std::vector<Hit>& out,
                  TouchOf touch_of) const {
        if (!keeps(query.moment)) {
            return Status::bad_moment;
        }
        const auto tree = trees.find(query.space);
        if (tree == trees.end()) {
            return Status::ok;
        }
        // Bodies are judged in batches, so that the waits for their poses overlap.
        std::array<Slot, 32> batch;
        std::size_t count = 0;
        const auto judge_batch = [&] {
            std::size_t near = 0;
            for (const Slot slot : std::span(batch.data(), std::exchange(count, 0))) {
                const Vec2 at = position_at(slot, query.moment);
                batch[near] = slot;
                near += probe.touches(widened({at, at}, sketches[slot].reach)) ? 1 : 0;
            }
            for (const Slot slot : std::span(batch.data(), near)) {
                const Trail& trail = trails[slot];
                const std::optional<Pose> at = pose_at(slot, query.moment);
                if (!at || trail.entity == query.ignore) {
                    continue;
                }
                const BodyShape& shape = shapes[static_cast<std::size_t>(trail.body.shape)];
                if (const auto hit = nearest_hit(trail, shape, *at, origin, touch_of)) {
                    out.push_back(*hit);
                }
            }
        };
        const std::size_t phase = static_cast<Tick>(query.moment) % ring;
        tree->second.for_touched(probe, [&](const Entry& entry) {
            prefetch_line(&sketches[entry.slot]);
            prefetch_line(&poses[entry.slot * ring + phase]);
            batch[count++] = entry.slot;
            if (count == batch.size()) {
                judge_batch();
            }
        });
        judge_batch();
        std::sort(out.begin(), out.end(), [](const Hit& a, const Hit& b) {
            return a.distance != b.distance ? a.distance < b.distance : a.entity < b.entity;
        });
        out.resize(std::min(out.size(), query.max_hits));
        return Status::ok;
    }

    template <class TouchOf>
    static std::optional<Hit> nearest_hit(const Trail& trail, const BodyShape& shape,
                                          const Pose& at, Vec2 origin, TouchOf touch_of) {
        std::optional<Hit> best;
        const Vec2 facing = direction_of(at.heading);
        for (std::uint32_t index = 0; index < shape.hitboxes.size(); ++index) {
            const Hitbox& box = shape.hitboxes[index];
            const Vec2 centre = at.position + turned(box.centre, facing);
            const Vec2 turn =
                box.half_size == Vec2{} ? Vec2{1, 0} : direction_of(at.heading + box.angle);
            const std::optional<Touch> touch =
                touch_of(RoundedBox{{-box.half_size, box.half_size}, box.radius},
                         unturned(origin - centre, turn), turn);
            if (touch && (!best || touch->contact.distance < best->distance)) {
                const float distance = touch->contact.distance;
                best = Hit{trail.entity,
                           index,
                           box.name,
                           distance == 0 ? origin : centre + turned(touch->point, turn),
                           turned(touch->contact.normal, turn),
                           distance,
                           trail.alive};
            }
        }
        return best;
    }

    std::size_t ring = 0;
    Tick start = 0;
    Tick now = 0;
    std::deque<BodyShape> shapes;
    IdTable ids;
    /// Each id's latest trail.
    std::vector<Slot> newest;
    std::vector<Trail> trails;
    std::vector<Sketch> sketches;
    std::vector<Pose> poses;
    std::vector<Slot> spare;
    std::deque<Slot> closed;
    TreeStorage storage;
    std::map<SpaceId, CellTree> trees;
};

Pose to_world(const Pose& frame, const Pose& local) {
    return {frame.position + turned(local.position, direction_of(frame.heading)),
            turn_between(0, frame.heading + local.heading)};
}

Pose to_local(const Pose& frame, const Pose& world) {
    return {unturned(world.position - frame.position, direction_of(frame.heading)),
            turn_between(frame.heading, world.heading)};
}

Hitbox Hitbox::circle(std::string name, float radius, Vec2 centre) {
    return {std::move(name), centre, {}, radius};
}

Hitbox Hitbox::capsule(std::string name, Vec2 from, Vec2 to, float radius) {
    return {std::move(name),
            lerp(from, to, 0.5F),
            {distance(from, to) / 2, 0},
            radius,
            angle_of(to - from)};
}

Hitbox Hitbox::box(std::string name, Vec2 half_size, Vec2 centre, float angle) {
    return {std::move(name), centre, half_size, 0, angle};
}

History::History(HistoryOptions options, Tick first) : state_(std::make_unique<State>()) {
    state_->ring = std::size_t{options.ticks} + 1;
    state_->start = first;
    state_->now = first;
}

History::History(History&&) noexcept = default;
History& History::operator=(History&&) noexcept = default;
History::~History() = default;

Status History::add_shape(std::span<const Hitbox> hitboxes, ShapeId& out) {
    float reach = 0;
    for (const Hitbox& box : hitboxes) {
        if (!is_valid(Pose{box.centre, box.angle})) {
            return Status::bad_coordinate;
        }
        if (!is_size(box.half_size.x) || !is_size(box.half_size.y) || !is_size(box.radius)) {
            return Status::bad_size;
        }
        reach = std::max(reach, length(box.centre) + length(box.half_size) + box.radius);
    }
    out = static_cast<ShapeId>(state_->shapes.size());
    state_->shapes.push_back({{hitboxes.begin(), hitboxes.end()}, reach});
    return Status::ok;
}

Status History::add(EntityId entity, const Body& body, const Pose& pose) {
    if (state_->open_trail(entity) != no_slot) {
        return Status::duplicate_id;
    }
    if (static_cast<std::size_t>(body.shape) >= state_->shapes.size()) {
        return Status::unknown_id;
    }
    if (!is_valid(pose)) {
        return Status::bad_coordinate;
    }
    state_->open(entity, body, pose);
    return Status::ok;
}

Status History::move(EntityId entity, const Pose& pose) {
    State& state = *state_;
    const Slot slot = state.open_trail(entity);
    if (slot == no_slot || !is_valid(pose)) {
        return slot == no_slot ? Status::unknown_id : Status::bad_coordinate;
    }
    state.move(slot, pose);
    if (const Slot earlier = state.leading_into(slot); earlier != no_slot) {
        state.move(earlier, pose);
    }
    return Status::ok;
}

Status History::teleport(EntityId entity, const Pose& pose) {
    const Slot slot = state_->open_trail(entity);
    return slot == no_slot ? Status::unknown_id
                           : teleport(entity, pose, state_->trails[slot].body.space);
}

Status History::teleport(EntityId entity, const Pose& pose, SpaceId space) {
    const Slot slot = state_->open_trail(entity);
    if (slot == no_slot || !is_valid(pose)) {
        return slot == no_slot ? Status::unknown_id : Status::bad_coordinate;
    }
    Body body = state_->trails[slot].body;
    body.space = space;
    state_->close(slot);
    state_->open(entity, body, pose);
    return Status::ok;
}

Status History::reshape(EntityId entity, ShapeId shape) {
    State& state = *state_;
    const Slot slot = state.open_trail(entity);
    if (slot == no_slot || static_cast<std::size_t>(shape) >= state.shapes.size()) {
        return Status::unknown_id;
    }
    Trail& trail = state.trails[slot];
    if (trail.first == state.now) {
        trail.body.shape = shape;
        state.sketches[slot].reach = state.shapes[static_cast<std::size_t>(shape)].reach;
        state.trees.at(trail.body.space).update(state.entry_for(slot));
    } else if (trail.body.shape != shape) {
        trail.end = state.now;
        state.closed.push_back(slot);
        state.open(entity, {shape, trail.body.space, trail.body.layers},
                   Pose(state.pose(slot, state.now)));
        state.trails[state.open_trail(entity)].continues = true;
    }
    return Status::ok;
}

Status History::remove(EntityId entity) {
    Slot slot = state_->open_trail(entity);
    if (slot == no_slot) {
        return Status::unknown_id;
    }
    state_->close(slot);
    for (; slot != no_slot; slot = state_->trails[slot].earlier) {
        state_->trails[slot].alive = false;
    }
    return Status::ok;
}

void History::advance() {
    State& state = *state_;
    ++state.now;
    while (!state.closed.empty() && state.trails[state.closed.front()].end <= state.oldest()) {
        state.forget(state.closed.front());
        state.closed.pop_front();
    }
}

Tick History::now() const {
    return state_->now;
}

Tick History::oldest() const {
    return state_->oldest();
}

Status History::cast(const Ray& ray, const HitQuery& query, std::vector<Hit>& out) const {
    out.clear();
    if (const Status status = check(ray); status != Status::ok) {
        return status;
    }
    const Ray unit{ray.origin, normalised(ray.direction), ray.length, ray.radius};
    const auto touch = [&](RoundedBox shape, Vec2 origin, Vec2 turn) -> std::optional<Touch> {
        shape.radius += unit.radius;
        const Vec2 direction = unturned(unit.direction, turn);
        const auto contact = shape.cast(origin, direction, unit.length);
        if (!contact) {
            return std::nullopt;
        }
        return Touch{*contact,
                     origin + direction * contact->distance - contact->normal * unit.radius};
    };
    return state_->search(Probe::along(unit, query.mask), ray.origin, query, out, touch);
}

Status History::arc(const Cone& cone, const HitQuery& query, std::vector<Hit>& out) const {
    out.clear();
    if (const Status status = check(cone); status != Status::ok) {
        return status;
    }
    const auto touch = [&](const RoundedBox& shape, Vec2 apex, Vec2 turn) -> std::optional<Touch> {
        const Cone local{apex, unturned(normalised(cone.facing), turn), cone.half_angle,
                         cone.radius};
        Vec2 towards;
        const auto contact = shape.nearest_in(local, towards);
        if (!contact) {
            return std::nullopt;
        }
        return Touch{*contact, apex + towards * contact->distance};
    };
    return state_->search(Probe::around(cone.apex, cone.radius, query.mask), cone.apex, query, out,
                          touch);
}

Status History::blast(const Circle& circle, const HitQuery& query, std::vector<Hit>& out) const {
    return arc({circle.centre, {1, 0}, pi, circle.radius}, query, out);
}

std::optional<Pose> History::pose_at(EntityId entity, Moment moment) const {
    const Slot slot = state_->trail_at(entity, moment);
    return slot != no_slot ? state_->pose_at(slot, moment) : std::nullopt;
}

std::span<const Hitbox> History::hitboxes_at(EntityId entity, Moment moment) const {
    const Slot slot = state_->trail_at(entity, moment);
    if (slot == no_slot) {
        return {};
    }
    return state_->shapes[static_cast<std::size_t>(state_->trails[slot].body.shape)].hitboxes;
}

}  // namespace ambit
