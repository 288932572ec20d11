#include <ambit/spatial/history3.hpp>

#include "server/spatial/history/skeleton.hpp"
#include "server/spatial/history/trails.hpp"

namespace ambit {

using namespace spatial;

namespace {

// What a search needs of a ray and of a cone, whose directions are of unit length. `may_touch` can
// accept too much, but never too little.

Vec3 origin_of(const Ray3& ray) {
    return ray.origin;
}

Vec3 origin_of(const Cone3& cone) {
    return cone.apex;
}

Ray3 seen_from(const Pose3& frame, const Ray3& ray) {
    const Quat back = frame.rotation.inverse();
    return {back * (ray.origin - frame.position), back * ray.direction, ray.length, ray.radius};
}

Cone3 seen_from(const Pose3& frame, const Cone3& cone) {
    const Quat back = frame.rotation.inverse();
    return {back * (cone.apex - frame.position), back * cone.facing, cone.half_angle, cone.radius};
}

/// More than rounding can add to a gap that is measured this far from a query's origin.
float slack_at(float distance) {
    return distance * 0x1p-18F;
}

/// It tests the ray's whole line, which needs no branch. The probe has allowed for its length.
bool may_touch(const Ray3& ray, const Sphere& sphere) {
    const Vec3 offset = sphere.centre - ray.origin;
    const float along = dot(offset, ray.direction);
    const Vec3 aside = offset - ray.direction * along;
    const float reach = sphere.radius + ray.radius + slack_at(std::abs(along));
    return dot(aside, aside) <= reach * reach;
}

bool may_touch(const Cone3& cone, const Sphere& sphere) {
    const Vec3 offset = sphere.centre - cone.apex;
    const float reach = sphere.radius + cone.radius + slack_at(cone.radius);
    return dot(offset, offset) <= reach * reach;
}

/// The ray's line misses the box if it does so when seen along one of the box's axes.
bool may_touch(const Ray3& ray, const Box3& box) {
    const auto magnitudes = [](Vec3 v) { return highest(v, -v); };
    const Vec3 offset = lerp(box.min, box.max, 0.5F) - ray.origin;
    const float margin = ray.radius + slack_at(std::abs(dot(offset, ray.direction)));
    const Vec3 half = (box.max - box.min) * 0.5F + Vec3{margin, margin, margin};
    const Vec3 slope = magnitudes(ray.direction);
    const Vec3 width{half.y * slope.z + half.z * slope.y, half.z * slope.x + half.x * slope.z,
                     half.x * slope.y + half.y * slope.x};
    const Vec3 spare = width - magnitudes(cross(offset, ray.direction));
    return std::min({spare.x, spare.y, spare.z}) >= 0;
}

bool may_touch(const Cone3& cone, const Box3& box) {
    return may_touch(cone, Sphere{box.clamp(cone.apex), 0});
}

/// Calls `visit(index)` for each hitbox whose bounding sphere the query may touch. The tests are in
/// a loop of their own, which the compiler turns into vector instructions.
template <class Query, class Visit>
void for_near_hitboxes(const Query& query, const Shape3& shape, const Skeleton::Frames& frames,
                       float share, Visit visit) {
    std::array<std::uint32_t, 32> is_near;
    for (std::size_t first = 0; first < shape.extents.size(); first += is_near.size()) {
        const std::size_t count = std::min(is_near.size(), shape.extents.size() - first);
        for (std::size_t at = 0; at < count; ++at) {
            const std::size_t index = first + at;
            const Vec3 centre = lerp(frames.from.position(index), frames.to.position(index), share);
            is_near[at] = may_touch(query, Sphere{centre, shape.extents[index]}) ? 1 : 0;
        }
        for (std::size_t at = 0; at < count; ++at) {
            if (is_near[at] != 0) {
                visit(static_cast<std::uint32_t>(first + at));
            }
        }
    }
}

/// The query is taken into the body's coordinates once, where most hitboxes are ruled out by their
/// positions alone. Only the rest have their rotations blended.
template <class Query>
std::optional<Hit3> nearest_hit(const Query& query, const Skeleton& skeleton, const Pose3& body,
                                const Timeline& time, const Instant& instant) {
    const Query local = seen_from(body, query);
    if (!may_touch(local, skeleton.bounds())) {
        return std::nullopt;
    }
    const Shape3& shape = skeleton.shape();
    const Skeleton::Frames frames = skeleton.frames_at(time, instant);
    std::optional<Hit3> best;
    for_near_hitboxes(local, shape, frames, instant.share, [&](std::uint32_t index) {
        const Hitbox3& box = shape.hitboxes[index];
        const Pose3 pose = blend(frames.from.pose(index), frames.to.pose(index), instant.share);
        const std::optional<Contact3> contact =
            RoundedBox3{box.half_size, box.radius}.first_contact(seen_from(pose, local));
        if (contact && (!best || contact->distance < best->distance)) {
            const Pose3 world = body.to_world(pose);
            const Vec3 point = world.position + world.rotation * contact->point;
            best = Hit3{.hitbox = index,
                        .hitbox_name = box.name,
                        .point = contact->distance == 0 ? origin_of(query) : point,
                        .normal = world.rotation * contact->normal,
                        .distance = contact->distance};
        }
    });
    return best;
}

}  // namespace

struct History3::State {
    State(HistoryOptions options, Tick first) : trails(options, first) {}

    [[nodiscard]] std::optional<float> reach_of(ShapeId shape) const {
        const auto index = static_cast<std::size_t>(shape);
        return index < shapes.size() ? std::optional(Skeleton(shapes[index]).reach())
                                     : std::nullopt;
    }

    [[nodiscard]] Skeleton at_rest(ShapeId shape) const {
        return Skeleton(shapes[static_cast<std::size_t>(shape)]);
    }

    void attach(EntityId entity, Skeleton skeleton) {
        skeletons.resize(trails.slots());
        const Slot slot = trails.open_trail(entity);
        skeleton.allow_for(trails.present_pose(slot).rotation);
        trails.set_reach(slot, skeleton.reach());
        skeletons[slot] = std::move(skeleton);
    }

    /// After a change of shape, the trail before may also blend towards the rotation.
    void allow_for(EntityId entity, Tick since, const Quat& rotation) {
        const Slot open = trails.open_trail(entity);
        for (const Slot slot : {open, trails.leading_into(open, since)}) {
            if (slot != no_slot && skeletons[slot].allow_for(rotation)) {
                trails.set_reach(slot, skeletons[slot].reach());
            }
        }
    }

    Status teleport(EntityId entity, const Pose3& pose, std::optional<SpaceId> space) {
        const Slot before = trails.open_trail(entity);
        const Status status = trails.teleport(entity, pose, space);
        if (status == Status::ok) {
            attach(entity, skeletons[before].hand_over(trails.time()));
        }
        return status;
    }

    /// A large history does not fit in the cache, so a query spends most of its time waiting.
    struct Fetcher {
        void on_touched(Slot slot, const Instant& instant) const {
            prefetch_line(&state.trails.ring_of(slot)[instant.to].rotation.w);
            prefetch(&state.skeletons[slot]);
        }
        void on_near(Slot slot, const Instant& instant) const {
            prefetch(&state.trails[slot]);
            const auto [from, to] = state.skeletons[slot].frames_at(state.trails.time(), instant);
            prefetch(from.positions().data(), from.positions().size());
            prefetch(to.positions().data(), to.positions().size());
        }

        const State& state;
    };

    template <class Query>
    Status search(const Probe& probe, const Query& volume, const HitQuery& query,
                  std::vector<Hit3>& out) const {
        return trails.search(
            probe, query, out,
            [&](Slot slot, const Pose3& pose, const Instant& instant) {
                return nearest_hit(volume, skeletons[slot], pose, trails.time(), instant);
            },
            Fetcher{*this});
    }

    std::deque<Shape3> shapes;
    Trails<Pose3> trails;
    /// One for each trail.
    std::vector<Skeleton> skeletons;
    /// The frame of a call to `animate`, until all its poses have been checked.
    std::vector<float> admitted;
};

History3::History3(HistoryOptions options, Tick first)
    : state_(std::make_unique<State>(options, first)) {}

History3::History3(History3&&) noexcept = default;
History3& History3::operator=(History3&&) noexcept = default;
History3::~History3() = default;

Status History3::add_shape(std::span<const Hitbox3> hitboxes, ShapeId& out) {
    std::vector<Hitbox3> admitted(hitboxes.begin(), hitboxes.end());
    for (Hitbox3& box : admitted) {
        if (const Status status = admit(box.pose); status != Status::ok) {
            return status;
        }
        const Vec3 half = box.half_size;
        if (!is_size(half.x) || !is_size(half.y) || !is_size(half.z) || !is_size(box.radius)) {
            return Status::bad_size;
        }
    }
    out = static_cast<ShapeId>(state_->shapes.size());
    state_->shapes.emplace_back(std::move(admitted));
    return Status::ok;
}

Status History3::add(EntityId entity, const Body& body, const Pose3& pose) {
    const Status status = state_->trails.add(entity, body, pose, state_->reach_of(body.shape));
    if (status == Status::ok) {
        state_->attach(entity, state_->at_rest(body.shape));
    }
    return status;
}

Status History3::move(EntityId entity, const Pose3& pose) {
    return amend(entity, now(), pose);
}

Status History3::amend(EntityId entity, Tick tick, const Pose3& pose) {
    const Status status =
        tick <= now() ? state_->trails.move(entity, tick, pose) : Status::bad_moment;
    if (status == Status::ok && tilt_of(pose.rotation) != 0) {
        state_->allow_for(entity, tick, pose.rotation);
    }
    return status;
}

Status History3::animate(EntityId entity, std::span<const Pose3> hitbox_poses) {
    State& state = *state_;
    const Slot slot = state.trails.open_trail(entity);
    if (slot == no_slot) {
        return Status::unknown_id;
    }
    Skeleton& skeleton = state.skeletons[slot];
    if (hitbox_poses.size() != skeleton.shape().hitboxes.size()) {
        return Status::bad_length;
    }
    state.admitted.resize(hitbox_poses.size() * Frame::floats_in_pose);
    for (std::size_t index = 0; index < hitbox_poses.size(); ++index) {
        Pose3 pose = hitbox_poses[index];
        if (const Status status = admit(pose); status != Status::ok) {
            return status;
        }
        Frame::store(state.admitted, index, pose);
    }
    if (skeleton.animate(state.trails.time(), {state.admitted.data(), hitbox_poses.size()})) {
        state.trails.set_reach(slot, skeleton.reach());
    }
    return Status::ok;
}

Status History3::teleport(EntityId entity, const Pose3& pose) {
    return state_->teleport(entity, pose, std::nullopt);
}

Status History3::teleport(EntityId entity, const Pose3& pose, SpaceId space) {
    return state_->teleport(entity, pose, space);
}

Status History3::reshape(EntityId entity, ShapeId shape) {
    State& state = *state_;
    const Slot before = state.trails.open_trail(entity);
    const bool differs = before != no_slot && state.trails[before].body.shape != shape;
    const Status status = state.trails.reshape(entity, shape, state.reach_of(shape));
    if (status == Status::ok && differs) {
        state.skeletons[before].end(state.trails.time());
        state.attach(entity, state.at_rest(shape));
    }
    return status;
}

Status History3::remove(EntityId entity) {
    if (const Slot slot = state_->trails.open_trail(entity); slot != no_slot) {
        state_->skeletons[slot].end(state_->trails.time());
    }
    return state_->trails.remove(entity);
}

void History3::advance() {
    skip(1);
}

void History3::skip(Tick ticks) {
    state_->trails.advance(ticks, [&](Slot forgotten) { state_->skeletons[forgotten] = {}; });
}

Tick History3::now() const {
    return state_->trails.time().now;
}

Tick History3::oldest() const {
    return state_->trails.time().oldest();
}

Status History3::cast(const Ray3& ray, const HitQuery& query, std::vector<Hit3>& out) const {
    out.clear();
    if (const Status status = check(ray); status != Status::ok) {
        return status;
    }
    const Ray3 unit{ray.origin, normalised(ray.direction), ray.length, ray.radius};
    const Vec2 ahead = unit.direction.xy();
    const Ray shadow{ray.origin.xy(), normalised(ahead), ray.length * length(ahead), ray.radius};
    return state_->search(Probe::along(shadow, query.mask), unit, query, out);
}

Status History3::arc(const Cone3& cone, const HitQuery& query, std::vector<Hit3>& out) const {
    out.clear();
    if (const Status status = check(cone); status != Status::ok) {
        return status;
    }
    const Cone3 unit{cone.apex, normalised(cone.facing), cone.half_angle, cone.radius};
    return state_->search(Probe::around(cone.apex.xy(), cone.radius, query.mask), unit, query, out);
}

Status History3::blast(const Sphere& sphere, const HitQuery& query, std::vector<Hit3>& out) const {
    return arc({sphere.centre, {1, 0, 0}, pi, sphere.radius}, query, out);
}

std::optional<Pose3> History3::pose_at(EntityId entity, Moment moment) const {
    return state_->trails.pose_at(entity, moment);
}

std::vector<Hitbox3> History3::hitboxes_at(EntityId entity, Moment moment) const {
    const Slot slot = state_->trails.trail_at(entity, moment);
    if (slot == no_slot) {
        return {};
    }
    const Timeline& time = state_->trails.time();
    const Instant instant = time.instant_of(moment);
    const auto [from, to] = state_->skeletons[slot].frames_at(time, instant);
    std::vector<Hitbox3> hitboxes = state_->skeletons[slot].shape().hitboxes;
    for (std::size_t index = 0; index < hitboxes.size(); ++index) {
        hitboxes[index].pose = blend(from.pose(index), to.pose(index), instant.share);
    }
    return hitboxes;
}

}  // namespace ambit
