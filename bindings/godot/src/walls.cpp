#include "walls.hpp"

#include "classes.hpp"

namespace ambit::godot {

void Walls::add(ambit_id wall, const std::vector<ambit_vec2>& points, Options options) {
    auto def = fill<ambit_wall_def>(ambit_default_wall_def);
    def.points = points.data();
    def.point_count = points.size();
    options.read("space", def.space);
    options.read("base", def.base);
    options.read("top", def.top);
    options.read("solid", def.solid);
    options.finish();
    check(ambit_walls_add(own(), wall, &def));
}

void Walls::remove(ambit_id wall) {
    check(ambit_walls_remove(own(), wall));
}

void Walls::share(std::uint32_t space, std::uint32_t source) {
    check(ambit_walls_share(own(), space, source));
}

void Walls::unshare(std::uint32_t space) {
    check(ambit_walls_unshare(own(), space));
}

Ids Walls::ids() const {
    return list<ambit_id>(ambit_walls_ids, view());
}

Dictionary Walls::find(ambit_id wall) const {
    const auto def = fill<ambit_wall_def>(ambit_walls_find, view(), wall);
    return {{"points", std::vector(def.points, def.points + def.point_count)},
            {"space", def.space},
            {"base", def.base},
            {"top", def.top},
            {"solid", def.solid}};
}

bool Walls::blocks(Point from, Point to, std::uint32_t space) const {
    return ask<bool>(ambit_walls_blocks3, view(), space, from.at, to.at);
}

Dictionary Walls::cast(Point from, Point direction, float length, std::uint32_t space) const {
    const ambit_ray3 ray{from.at, direction.at, length, 0};
    const auto hit = ask<ambit_wall_hit>(ambit_walls_cast3, view(), space, &ray);
    if (!hit.found) {
        return {};
    }
    return {{"wall", hit.wall},
            {"position", from.alike(hit.point)},
            {"normal", from.alike(hit.normal)},
            {"distance", hit.distance}};
}

bool Walls::overlaps(Point feet, float radius, float height, std::uint32_t space) const {
    if (feet.is_flat) {
        const ambit_circle body{feet.in_plane(), radius};
        return ask<bool>(ambit_walls_overlaps, view(), space, &body);
    }
    const ambit_cylinder body{feet.at, radius, height};
    return ask<bool>(ambit_walls_overlaps3, view(), space, &body);
}

void Walls::borrow(const std::shared_ptr<const ambit_walls>& walls) {
    own_.reset();
    view_ = walls;
}

ambit_walls* Walls::own() const {
    if (!own_) {
        throw Failure("these are a client's walls, which can only be read", Error::unconfigured);
    }
    return own_.get();
}

const ambit_walls* Walls::view() const {
    if (view_.expired()) {
        throw Failure("the client that had these walls is gone", Error::unconfigured);
    }
    return view_.lock().get();
}

void register_walls() {
    Class<Walls>()
        .method<&Walls::add>("add", {"wall", "points", "options"}, Optional{1})
        .method<&Walls::remove>("remove", {"wall"})
        .method<&Walls::share>("share", {"space", "source"})
        .method<&Walls::unshare>("unshare", {"space"})
        .method<&Walls::ids>("get_ids")
        .method<&Walls::find>("find", {"wall"})
        .method<&Walls::blocks>("blocks", {"from", "to", "space"}, Optional{1})
        .method<&Walls::cast>("cast", {"from", "direction", "length", "space"}, Optional{1})
        .method<&Walls::overlaps>("overlaps", {"feet", "radius", "height", "space"}, Optional{2});
}

}  // namespace ambit::godot
