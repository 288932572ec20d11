#include "tests/c/calls.hpp"

#include <cmath>

namespace ambit::test {
namespace {

/// A block that is 2 m high, from x = 4 to 6.
class CWalls : public testing::Test {
protected:
    CWalls() {
        const ambit_vec2 corners[] = {{4, -20}, {6, -20}, {6, 20}, {4, 20}};
        ambit_wall_def def = defaults(ambit_default_wall_def);
        def.points = corners;
        def.point_count = 4;
        def.top = 2;
        ok(ambit_walls_add(walls, 9, &def));
    }

    Owned<ambit_walls> owned = new_walls();
    ambit_walls* walls = owned.get();
};

TEST_F(CWalls, BlockRaysViewsAndBodiesInThePlane) {
    const ambit_ray ray{{0, 0}, {1, 0}, 10, 0};
    const auto hit = answer<ambit_wall_hit>(ambit_walls_cast, walls, 0, &ray);
    EXPECT_TRUE(hit.found && hit.wall == 9 && hit.distance == 4 && hit.normal.x == -1);
    EXPECT_FALSE(answer<ambit_wall_hit>(ambit_walls_cast, walls, 1, &ray).found);
    ok(ambit_walls_share(walls, 1, 0));
    EXPECT_TRUE(answer<ambit_wall_hit>(ambit_walls_cast, walls, 1, &ray).found);
    ok(ambit_walls_unshare(walls, 1));

    const ambit_vec2 near{0, 0};
    const ambit_vec2 far{10, 0};
    EXPECT_TRUE(answer<bool>(ambit_walls_blocks, walls, 0, near, far));
    EXPECT_FALSE(answer<bool>(ambit_walls_blocks, walls, 1, near, far));
    EXPECT_TRUE(answer<bool>(ambit_walls_hides, walls, 0, near, far, 1.0F));
    EXPECT_FALSE(answer<bool>(ambit_walls_hides, walls, 0, near, far, 30.0F));
    const ambit_circle body{{3, 0}, 0.5F};
    EXPECT_FALSE(answer<bool>(ambit_walls_overlaps, walls, 0, &body));
    const auto end = answer<ambit_vec2>(ambit_walls_slide, walls, 0, &body, ambit_vec2{2, 1});
    EXPECT_NEAR(end.x, 3.5, 0.01);
    EXPECT_NEAR(end.y, 1, 0.01);

    const auto found = sized_answer<ambit_wall_def>(ambit_walls_find, walls, 9);
    EXPECT_TRUE(found.point_count == 4 && found.points[2].y == 20 && std::isinf(found.base));
    EXPECT_EQ(results<ambit_id>(ambit_walls_ids, walls), Ids{9});
    ok(ambit_walls_remove(walls, 9));
    EXPECT_FALSE(answer<bool>(ambit_walls_blocks, walls, 0, near, far));
}

TEST_F(CWalls, CanBeSeenOverAndStoodOn) {
    const ambit_ray3 down{{5, 0, 9}, {0, 0, -1}, 10, 0};
    const auto hit = answer<ambit_wall_hit>(ambit_walls_cast3, walls, 0, &down);
    EXPECT_TRUE(hit.found && hit.point.z == 2 && hit.normal.z == 1);
    const ambit_vec3 eye{0, 0, 1};
    const ambit_vec3 feet{10, 0, 0};
    EXPECT_TRUE(answer<bool>(ambit_walls_blocks3, walls, 0, eye, feet));
    EXPECT_TRUE(answer<bool>(ambit_walls_hides3, walls, 0, eye, feet, 1.0F, 0.1F));
    EXPECT_FALSE(answer<bool>(ambit_walls_hides3, walls, 0, eye, feet, 9.0F, 0.1F));

    const ambit_cylinder above{{5, 0, 3}, 0.5F, 1.8F};
    EXPECT_FALSE(answer<bool>(ambit_walls_overlaps3, walls, 0, &above));
    const auto stride = answer<ambit_stride>(ambit_walls_walk, walls, 0, &above,
                                             ambit_vec3{0, 0, -5}, ambit_gait{0.5F, 0});
    EXPECT_TRUE(stride.feet.z == 2 && stride.is_grounded && !stride.hit_ceiling);
}

TEST_F(CWalls, RefuseAQueryThatCppWouldAnswerWithNothing) {
    const ambit_ray still{{0, 0}, {0, 0}, 10, 0};
    const ambit_circle body{{0, 0}, 1};
    const ambit_cylinder sunken{{0, 0, 0}, 1, -1};
    ambit_wall_hit hit;
    ambit_vec2 end;
    bool yes = false;
    EXPECT_TRUE(fails(ambit_walls_cast(walls, 0, &still, &hit), AMBIT_BAD_DIRECTION));
    EXPECT_TRUE(fails(ambit_walls_slide(walls, 0, &body, {NAN, 0}, &end), AMBIT_BAD_COORDINATE));
    EXPECT_TRUE(fails(ambit_walls_blocks(walls, 0, {}, {1e30F, 0}, &yes), AMBIT_BAD_COORDINATE));
    EXPECT_TRUE(fails(ambit_walls_hides(walls, 0, {}, {}, -1, &yes), AMBIT_BAD_SIZE));
    EXPECT_TRUE(fails(ambit_walls_overlaps3(walls, 0, &sunken, &yes), AMBIT_BAD_SIZE));
}

}  // namespace
}  // namespace ambit::test
