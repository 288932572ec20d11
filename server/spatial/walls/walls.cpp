#include <ambit/spatial/walls.hpp>

#include "server/spatial/walls/sight_lines.hpp"
#include "server/spatial/walls/walls_state.hpp"

#include <tuple>

namespace ambit {

using namespace spatial;

namespace {

/// A body that slides is nudged off the wall by this share of its step, and by no less than it
/// may be rounded. So it cannot creep in, or catch on the seam between two walls in a row.
constexpr float slide_lift = 1e-3F;
constexpr int max_slides = 4;

/// Which side of a line a point is on. Edges that share a corner get the same answer for it, and in
/// doubles the differences are exact, so no ray slips between them.
double side_of(Vec2 point, Vec2 origin, Vec2 direction) {
    return double{direction.x} * (double{point.y} - origin.y) -
           double{direction.y} * (double{point.x} - origin.x);
}

std::optional<Contact> cast_thin(const Edge& edge, const Ray& ray) {
    const double first = side_of(edge.from, ray.origin, ray.direction);
    const double second = side_of(edge.to, ray.origin, ray.direction);
    if (first * second > 0) {
        return std::nullopt;
    }
    const float near = dot(edge.from - ray.origin, ray.direction);
    const float far = dot(edge.to - ray.origin, ray.direction);
    if (first == second) {
        const float distance = std::max(std::min(near, far), 0.0F);
        const bool met = distance <= std::min(std::max(near, far), ray.length);
        return met ? std::optional(Contact{distance, -ray.direction}) : std::nullopt;
    }
    const auto distance =
        static_cast<float>(near + (double{far} - near) * first / (first - second));
    if (distance < 0 || distance > ray.length) {
        return std::nullopt;
    }
    const Vec2 normal = normalised({edge.from.y - edge.to.y, edge.to.x - edge.from.x});
    return Contact{distance, dot(normal, ray.direction) > 0 ? -normal : normal};
}

/// An edge thickened by a radius, in a frame of its own that starts at `from`.
struct Capsule {
    Capsule(const Edge& edge, float radius)
        : turn(edge.from == edge.to ? Vec2{1, 0} : normalised(edge.to - edge.from)),
          shape{{{}, {distance(edge.from, edge.to), 0}}, radius} {}

    Vec2 turn;
    RoundedBox shape;
};

std::optional<Contact> cast_at(const Edge& edge, const Ray& ray) {
    if (ray.radius == 0) {
        return cast_thin(edge, ray);
    }
    const Capsule capsule(edge, ray.radius);
    auto contact = capsule.shape.cast(unturned(ray.origin - edge.from, capsule.turn),
                                      unturned(ray.direction, capsule.turn), ray.length);
    if (contact) {
        contact->normal = turned(contact->normal, capsule.turn);
    }
    return contact;
}

bool encloses(const Wall& wall, Vec2 point) {
    bool inside = false;
    Vec2 from = wall.points.back();
    for (const Vec2 to : wall.points) {
        if ((from.y > point.y) != (to.y > point.y)) {
            inside ^= (side_of(point, from, to - from) > 0) == (to.y > from.y);
        }
        from = to;
    }
    return inside && wall.solid;
}

Ray ray_between(Vec2 from, Vec2 to, float radius = 0) {
    return {from, from == to ? Vec2{1, 0} : normalised(to - from), distance(from, to), radius};
}

}  // namespace

std::optional<WallId> Walls::State::wall_around(const SpaceWalls& walls, Vec2 point) const {
    std::optional<WallId> lowest;
    for (const WallTrees* trees : walls) {
        trees->solids.for_touched({{point, point}}, [&](const Entry& entry) {
            if (encloses(records[entry.slot].wall, point)) {
                lowest = std::min(lowest.value_or(ids.id_of(entry.slot)), ids.id_of(entry.slot));
            }
        });
    }
    return lowest;
}

template <class Counts>
std::optional<WallHit> Walls::State::first_hit(const SpaceWalls& walls, const Ray& ray,
                                               Counts counts) const {
    const auto rank = [](const Contact& contact) {
        return std::tie(contact.distance, contact.normal.x, contact.normal.y);
    };
    const auto wall_of = [&](Slot edge) { return ids.id_of(owners[edge]); };
    Contact best{ray.length};
    Slot best_edge = no_slot;
    walls.for_touched_along(Probe::along(ray), best.distance, [&](const Edge& edge, Slot slot) {
        const auto contact = cast_at(edge, ray);
        if (!contact || contact->distance > best.distance || !counts(slot, *contact)) {
            return;
        }
        if (best_edge == no_slot || rank(*contact) < rank(best) ||
            (rank(*contact) == rank(best) && wall_of(slot) < wall_of(best_edge))) {
            best = *contact;
            best_edge = slot;
            prefetch(&owners[best_edge]);
        }
    });
    if (best_edge == no_slot) {
        return std::nullopt;
    }
    const Vec2 centre = ray.origin + ray.direction * best.distance;
    return WallHit{wall_of(best_edge), centre - best.normal * ray.radius, best.normal,
                   best.distance};
}

void Walls::State::add_edge(WallTrees& trees, const Edge& edge, Slot wall) {
    auto slot = static_cast<Slot>(edges.size());
    if (spare_edges.empty()) {
        edges.push_back(edge);
        owners.push_back(wall);
    } else {
        slot = spare_edges.back();
        spare_edges.pop_back();
        edges[slot] = edge;
        owners[slot] = wall;
    }
    records[wall].edges.push_back(slot);
    trees.edges.insert(slot);
}

Wall Wall::box(const Box& box) {
    return {{box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}}};
}

Wall Wall::ellipse(Vec2 centre, Vec2 half_size, float angle) {
    // A chord across 2π/n of a circle is r·π²/(2n²) from it. Multiples of four keep the extremes.
    const float radius = std::max({0.0F, std::abs(half_size.x), std::abs(half_size.y)});
    const float needed = pi * std::sqrt(std::min(radius, 100.0F) / (2 * 0.01F));
    const int corners = 4 * std::max(2, static_cast<int>(std::ceil(needed / 4)));
    Wall wall;
    for (int corner = 0; corner < corners; ++corner) {
        const Vec2 unit =
            direction_of(2 * pi * static_cast<float>(corner) / static_cast<float>(corners));
        const Vec2 local{unit.x * half_size.x, unit.y * half_size.y};
        wall.points.push_back(centre + turned(local, direction_of(angle)));
    }
    return wall;
}

Walls::Walls() : state_(std::make_unique<State>()) {}
Walls::Walls(Walls&&) noexcept = default;
Walls& Walls::operator=(Walls&&) noexcept = default;
Walls::~Walls() = default;

Status Walls::add(WallId id, const Wall& wall) {
    if (state_->ids.find(id) != no_slot) {
        return Status::duplicate_id;
    }
    if (wall.points.size() > Wall::max_points) {
        return Status::too_many;
    }
    if (wall.points.size() < (wall.solid ? 3U : 2U)) {
        return Status::bad_size;
    }
    if (!std::ranges::all_of(wall.points, [](Vec2 point) { return is_valid(point); })) {
        return Status::bad_coordinate;
    }
    State::Record record{wall};
    record.edges.reserve(wall.points.size());
    WallTrees& trees = state_->spaces.own(wall.space);
    const Slot slot = state_->ids.insert(id);
    state_->records.resize(state_->ids.slots());
    const Wall& kept = (state_->records[slot] = std::move(record)).wall;

    Box bounds = empty_box;
    for (std::size_t i = 0; i < kept.points.size(); ++i) {
        bounds = bounds.joined({kept.points[i], kept.points[i]});
        if (kept.solid || i + 1 < kept.points.size()) {
            state_->add_edge(trees, {kept.points[i], kept.points[(i + 1) % kept.points.size()]},
                             slot);
        }
    }
    if (kept.solid) {
        trees.solids.insert({bounds.min, bounds.max, slot, 1});
    }
    return Status::ok;
}

Status Walls::remove(WallId id) {
    const Slot slot = state_->ids.find(id);
    if (slot == no_slot) {
        return Status::unknown_id;
    }
    const State::Record record = std::exchange(state_->records[slot], {});
    WallTrees& trees = state_->spaces.own(record.wall.space);
    for (const Slot edge : record.edges) {
        trees.edges.erase(edge);
        state_->spare_edges.push_back(edge);
    }
    if (record.wall.solid) {
        trees.solids.erase(slot);
    }
    if (trees.edges.empty()) {
        state_->spaces.drop_own(record.wall.space);
    }
    state_->ids.erase(slot);
    return Status::ok;
}

Status Walls::share(SpaceId space, SpaceId source) {
    return state_->spaces.share(space, source);
}

Status Walls::unshare(SpaceId space) {
    return state_->spaces.unshare(space);
}

std::optional<SpaceId> Walls::source_of(SpaceId space) const {
    return state_->spaces.source_of(space);
}

void Walls::sharing_spaces(std::vector<SpaceId>& out) const {
    state_->spaces.sharing_spaces(out);
}

std::size_t Walls::size() const {
    return state_->ids.size();
}

const Wall* Walls::find(WallId id) const {
    const Slot slot = state_->ids.find(id);
    return slot == no_slot ? nullptr : &state_->records[slot].wall;
}

void Walls::ids(std::vector<WallId>& out) const {
    out.clear();
    for (Slot slot = 0; slot < state_->records.size(); ++slot) {
        if (!state_->records[slot].edges.empty()) {
            out.push_back(state_->ids.id_of(slot));
        }
    }
    std::sort(out.begin(), out.end());
}

bool Walls::overlaps(const Circle& circle, SpaceId space) const {
    return cast({circle.centre, {1, 0}, 0, circle.radius}, space).has_value();
}

std::optional<WallHit> Walls::cast(const Ray& ray, SpaceId space) const {
    const SpaceWalls walls = state_->spaces.walls_in(space);
    if (walls.empty() || check(ray) != Status::ok) {
        return std::nullopt;
    }
    const Ray unit{ray.origin, normalised(ray.direction), ray.length, ray.radius};
    if (const auto wall = state_->wall_around(walls, ray.origin)) {
        return WallHit{*wall, ray.origin, -unit.direction, 0};
    }
    return state_->first_hit(walls, unit, [](Slot, const Contact&) { return true; });
}

bool Walls::blocks(Vec2 from, Vec2 to, SpaceId space) const {
    const SpaceWalls walls = state_->spaces.walls_in(space);
    if (walls.empty() || !is_valid(from) || !is_valid(to)) {
        return false;
    }
    const Ray ray = ray_between(from, to);
    float limit = ray.length;
    bool blocked = false;
    walls.for_touched_along(Probe::along(ray), limit, [&](const Edge& edge, Slot) {
        if (!blocked && cast_thin(edge, ray)) {
            blocked = true;
            limit = -infinity;
        }
    });
    return blocked;
}

Vec2 Walls::slide(const Circle& body, Vec2 step, SpaceId space) const {
    const SpaceWalls walls = state_->spaces.walls_in(space);
    if (check(body) != Status::ok || !is_valid(body.centre + step)) {
        return body.centre;
    }
    if (walls.empty()) {
        return body.centre + step;
    }
    // A body that a door has closed on may walk out of it, and any body may back off what it
    // touches.
    const auto holds_body = [&](Slot edge) {
        return encloses(state_->records[state_->owners[edge]].wall, body.centre);
    };
    Vec2 position = body.centre;
    Vec2 rest = step;
    for (int slide = 0; slide < max_slides && is_direction(rest) && dot(rest, step) > 0; ++slide) {
        const Ray ray{position, normalised(rest), length(rest), std::max(body.radius, 0.01F)};
        const auto hit = state_->first_hit(walls, ray, [&](Slot edge, const Contact& contact) {
            return dot(contact.normal, ray.direction) < 0 && !holds_body(edge);
        });
        if (!hit) {
            position = position + rest;
            break;
        }
        position = position + ray.direction * hit->distance;
        rest = ray.direction * (ray.length - hit->distance);
        rest = rest - hit->normal * dot(rest, hit->normal);
        const float rounding = 2 * std::numeric_limits<float>::epsilon() *
                               std::max(std::abs(position.x), std::abs(position.y));
        rest = rest + hit->normal * std::max(length(rest) * slide_lift, rounding);
    }
    return position;
}

bool Walls::hides(Vec2 from, Vec2 to, float margin, SpaceId space) const {
    const SpaceWalls walls = state_->spaces.walls_in(space);
    if (walls.empty() || from == to || !is_valid(from) || !is_valid(to) || !is_size(margin)) {
        return false;
    }
    // Most pairs are settled by the line between them: it is clear, or one long wall lies across
    // it.
    SightLines lines(from, to, margin);
    Ray ray = ray_between(from, to);
    auto most = SightLines::Cover::none;
    float limit = ray.length;
    walls.for_touched_along(Probe::along(ray), limit, [&](const Edge& edge, Slot) {
        most = std::max(most, lines.cover_of(edge.from, edge.to));
        if (most == SightLines::Cover::all) {
            limit = -infinity;
        }
    });
    if (most != SightLines::Cover::centre || !lines.are_far_enough_apart()) {
        return most == SightLines::Cover::all;
    }
    // The corridor has square ends, which a swept circle must be wider to cover.
    ray.radius = 1.5F * lines.half_width();
    walls.for_touched(Probe::along(ray), false,
                      [&](const Edge& edge, Slot) { lines.add_edge(edge.from, edge.to); });
    return lines.are_all_blocked();
}

}  // namespace ambit
