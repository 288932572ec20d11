#include "bindings/c/walls.hpp"

#include "server/spatial/history/shapes3.hpp"
#include "server/spatial/shapes.hpp"

namespace ambit::c {
namespace {

ambit_wall_def def_of(const Wall& wall) {
    return {.space = wall.space,
            .points = reinterpret_cast<const ambit_vec2*>(wall.points.data()),
            .point_count = wall.points.size(),
            .base = wall.base,
            .top = wall.top,
            .solid = wall.solid};
}

ambit_wall_def wall_defaults() {
    return def_of({});
}

Wall read_wall(const ambit_wall_def* def) {
    const ambit_wall_def in = read_def(def, wall_defaults);
    const auto points = given_twins(in.points, in.point_count, "points");
    return {{points.begin(), points.end()}, in.solid, in.space, in.base, in.top};
}

const Walls& walls_of(const ambit_walls* walls) {
    return handle(walls, "walls").read();
}

template <class C>
auto given_shape(const C* shape, const char* name) {
    const auto twin = from_c(given(shape, name));
    succeed(spatial::check(twin));
    return twin;
}

template <class C>
auto given_point(C point) {
    succeed(is_valid(from_c(point)) ? Status::ok : Status::bad_coordinate);
    return from_c(point);
}

float given_size(float size) {
    succeed(spatial::is_size(size) ? Status::ok : Status::bad_size);
    return size;
}

void check_body(const Cylinder& body) {
    succeed(spatial::check(Sphere{body.feet, body.radius}));
    given_size(body.height);
}

}  // namespace

void OwnWalls::tell(const std::shared_ptr<WallEdits>& edits) {
    const std::lock_guard lock(telling_);
    readers_.push_back(edits);
}

const std::shared_ptr<OwnWalls>& own_walls(ambit_walls* walls) {
    if (!handle(walls, "walls").own) {
        refuse_argument("walls", "belongs to a client, and can only be queried");
    }
    return walls->own;
}

void check_slide(const Circle& body, Vec2 step) {
    succeed(spatial::check(body));
    given_point(to_c(body.centre + step));
}

void check_walk(const Cylinder& body, Vec3 step, const Gait& gait) {
    check_body(body);
    given_point(to_c(body.feet + step));
    given_size(gait.step_height);
    succeed(gait.ground <= max_coordinate ? Status::ok : Status::bad_coordinate);
}

}  // namespace ambit::c

using namespace ambit;
using namespace ambit::c;

ambit_status ambit_default_wall_def(ambit_wall_def* def, size_t size) {
    return fill_def(__func__, wall_defaults, def, size);
}

ambit_status ambit_walls_create(ambit_walls** out) {
    return create(__func__, out, [] { return new ambit_walls{{}, std::make_shared<OwnWalls>()}; });
}

void ambit_walls_destroy(ambit_walls* walls) {
    destroy(__func__, walls, [&] { own_walls(walls); });
}

ambit_status ambit_walls_add(ambit_walls* walls, ambit_id wall, const ambit_wall_def* def) {
    return guarded(__func__, [&] {
        succeed(own_walls(walls)->walls.add(wall, read_wall(def)), "wall", wall);
        walls->own->note(&WallEdits::walls, wall);
    });
}

ambit_status ambit_walls_remove(ambit_walls* walls, ambit_id wall) {
    return guarded(__func__, [&] {
        succeed(own_walls(walls)->walls.remove(wall), "wall", wall);
        walls->own->note(&WallEdits::walls, wall);
    });
}

ambit_status ambit_walls_share(ambit_walls* walls, uint32_t space, uint32_t source) {
    return guarded(__func__, [&] {
        succeed(own_walls(walls)->walls.share(space, source), "space", space);
        walls->own->note(&WallEdits::spaces, space);
    });
}

ambit_status ambit_walls_unshare(ambit_walls* walls, uint32_t space) {
    return guarded(__func__, [&] {
        succeed(own_walls(walls)->walls.unshare(space), "space", space);
        walls->own->note(&WallEdits::spaces, space);
    });
}

ambit_status ambit_walls_ids(const ambit_walls* walls, ambit_id* out, size_t capacity,
                             size_t* count) {
    return guarded(__func__, [&] {
        Results results(out, capacity, count);
        std::vector<WallId>& ids = scratch<WallId>();
        walls_of(walls).ids(ids);
        results.take(ids);
    });
}

ambit_status ambit_walls_find(const ambit_walls* walls, ambit_id wall, ambit_wall_def* out,
                              size_t size) {
    return guarded(__func__, [&] {
        write_sized(def_of(found(walls_of(walls).find(wall), "wall", wall)), out, size);
    });
}

ambit_status ambit_walls_overlaps(const ambit_walls* walls, uint32_t space,
                                  const ambit_circle* body, bool* out) {
    return guarded(__func__, [&] {
        given(out, "out") = walls_of(walls).overlaps(given_shape(body, "body"), space);
    });
}

ambit_status ambit_walls_overlaps3(const ambit_walls* walls, uint32_t space,
                                   const ambit_cylinder* body, bool* out) {
    return guarded(__func__, [&] {
        check_body(from_c(given(body, "body")));
        given(out, "out") = walls_of(walls).overlaps3(from_c(*body), space);
    });
}

ambit_status ambit_walls_cast(const ambit_walls* walls, uint32_t space, const ambit_ray* ray,
                              ambit_wall_hit* out) {
    return guarded(__func__, [&] {
        const auto hit = walls_of(walls).cast(given_shape(ray, "ray"), space);
        given(out, "out") = {};
        if (hit) {
            *out = {hit->wall, to_c(Vec3(hit->point, 0)), to_c(Vec3(hit->normal, 0)), hit->distance,
                    true};
        }
    });
}

ambit_status ambit_walls_cast3(const ambit_walls* walls, uint32_t space, const ambit_ray3* ray,
                               ambit_wall_hit* out) {
    return guarded(__func__, [&] {
        const auto hit = walls_of(walls).cast3(given_shape(ray, "ray"), space);
        given(out, "out") = {};
        if (hit) {
            *out = {hit->wall, to_c(hit->point), to_c(hit->normal), hit->distance, true};
        }
    });
}

ambit_status ambit_walls_blocks(const ambit_walls* walls, uint32_t space, ambit_vec2 from,
                                ambit_vec2 to, bool* out) {
    return guarded(__func__, [&] {
        given(out, "out") = walls_of(walls).blocks(given_point(from), given_point(to), space);
    });
}

ambit_status ambit_walls_blocks3(const ambit_walls* walls, uint32_t space, ambit_vec3 from,
                                 ambit_vec3 to, bool* out) {
    return guarded(__func__, [&] {
        given(out, "out") = walls_of(walls).blocks3(given_point(from), given_point(to), space);
    });
}

ambit_status ambit_walls_hides(const ambit_walls* walls, uint32_t space, ambit_vec2 from,
                               ambit_vec2 to, float margin, bool* out) {
    return guarded(__func__, [&] {
        given(out, "out") =
            walls_of(walls).hides(given_point(from), given_point(to), given_size(margin), space);
    });
}

ambit_status ambit_walls_hides3(const ambit_walls* walls, uint32_t space, ambit_vec3 from,
                                ambit_vec3 to, float stature, float margin, bool* out) {
    return guarded(__func__, [&] {
        given(out, "out") = walls_of(walls).hides3(given_point(from), given_point(to),
                                                   given_size(stature), given_size(margin), space);
    });
}

ambit_status ambit_walls_slide(const ambit_walls* walls, uint32_t space, const ambit_circle* body,
                               ambit_vec2 step, ambit_vec2* out) {
    return guarded(__func__, [&] {
        check_slide(from_c(given(body, "body")), from_c(step));
        given(out, "out") = to_c(walls_of(walls).slide(from_c(*body), from_c(step), space));
    });
}

ambit_status ambit_walls_walk(const ambit_walls* walls, uint32_t space, const ambit_cylinder* body,
                              ambit_vec3 step, ambit_gait gait, ambit_stride* out) {
    return guarded(__func__, [&] {
        check_walk(from_c(given(body, "body")), from_c(step), from_c(gait));
        given(out, "out") =
            to_c(walls_of(walls).walk(from_c(*body), from_c(step), from_c(gait), space));
    });
}
