#include <ambit/spatial/walls.hpp>

#include "server/spatial/walls/searches.hpp"

namespace ambit {

using namespace spatial;

namespace {

Tier tier_of(const Wall& wall) {
    return wall.base <= 0 && 0 < wall.top ? at_height_zero : at_other_heights;
}

}  // namespace

std::optional<WallId> Walls::State::wall_around(const SpaceWalls& walls, Vec2 point) const {
    std::optional<WallId> lowest;
    walls.for_solids({{point, point}}, [&](Slot slot) {
        if (encloses(records[slot].wall, point)) {
            lowest = std::min(lowest.value_or(ids.id_of(slot)), ids.id_of(slot));
        }
    });
    return lowest;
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
    const auto is_height = [](float z) { return is_coordinate(z) || std::isinf(z); };
    if (!is_height(wall.base) || !is_height(wall.top)) {
        return Status::bad_coordinate;
    }
    if (wall.base >= wall.top) {
        return Status::bad_size;
    }
    State::Record record{wall};
    record.edges.reserve(wall.points.size());
    WallTrees& trees = state_->spaces.own(wall.space, tier_of(wall));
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
    trees.with_height += kept.has_height() ? 1 : 0;
    return Status::ok;
}

Status Walls::remove(WallId id) {
    const Slot slot = state_->ids.find(id);
    if (slot == no_slot) {
        return Status::unknown_id;
    }
    const State::Record record = std::exchange(state_->records[slot], {});
    WallTrees& trees = state_->spaces.own(record.wall.space, tier_of(record.wall));
    for (const Slot edge : record.edges) {
        trees.edges.erase(edge);
        state_->spare_edges.push_back(edge);
    }
    if (record.wall.solid) {
        trees.solids.erase(slot);
    }
    trees.with_height -= record.wall.has_height() ? 1 : 0;
    if (trees.edges.empty()) {
        state_->spaces.drop_own(record.wall.space, tier_of(record.wall));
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
    const SpaceWalls walls = state_->spaces.flat_walls_in(space);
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
    const SpaceWalls walls = state_->spaces.flat_walls_in(space);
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
    const SpaceWalls walls = state_->spaces.flat_walls_in(space);
    if (check(body) != Status::ok || !is_valid(body.centre + step)) {
        return body.centre;
    }
    if (walls.empty()) {
        return body.centre + step;
    }
    return state_->slide(walls, body, step, [](const Wall&) { return true; }, [](WallId) {});
}

bool Walls::hides(Vec2 from, Vec2 to, float margin, SpaceId space) const {
    const SpaceWalls walls = state_->spaces.flat_walls_in(space);
    if (walls.empty() || from == to || !is_valid(from) || !is_valid(to) || !is_size(margin)) {
        return false;
    }
    return edges_hide(walls, from, to, margin, [](const Edge&, Slot) { return true; });
}

}  // namespace ambit
