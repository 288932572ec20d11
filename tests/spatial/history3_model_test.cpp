#include "tests/spatial/history3_model.hpp"
#include "tests/support/dice.hpp"

#include <gtest/gtest.h>

namespace ambit::model {
namespace {

constexpr double margin = Solid::margin;
constexpr float half_turn = std::numbers::pi_v<float>;

/// Plays random edits on a `History3` and on the model, and compares their answers.
class History3ModelTest : public testing::TestWithParam<int> {
protected:
    Vec3 point(float reach) { return {dice.point(reach), dice.between(-reach, reach)}; }

    /// Of either sign, and not quite of length 1.
    Quat rotation(const Quat& from = {}, float most = half_turn) {
        const Quat q = normalised(from) * Quat::about(point(1), dice.between(0, most));
        const float scale = dice.between(0.995F, 1.005F) * (dice.chance(0.5F) ? 1.0F : -1.0F);
        return {q.x * scale, q.y * scale, q.z * scale, q.w * scale};
    }

    /// Bodies with odd ids seldom tilt much, since the history searches more narrowly for those.
    Quat body_rotation(EntityId id, const Quat& from = {}, float most = half_turn) {
        if (id % 2 == 0 || dice.chance(0.03F)) {
            return rotation(from, most);
        }
        const Quat upright = Quat::of({.heading = dice.between(-3, 3)});
        return id % 4 == 1 ? upright : rotation(upright, 0.3F);
    }

    Hitbox3 any_hitbox() {
        const auto size = [&] { return dice.between(0.02F, dice.chance(0.3F) ? 1.5F : 0.4F); };
        switch (dice.below(4)) {
        case 0:
            return Hitbox3::sphere("sphere", size(), point(1));
        case 1:
            return Hitbox3::capsule("capsule", point(1.5F), point(1.5F), size() / 3);
        case 2:
            return Hitbox3::box("box", {size(), size(), size()}, {point(1), rotation()});
        default:
            return {"rounded", {point(1), rotation()}, {size(), size(), size()}, size() / 3};
        }
    }

    void SetUp() override {
        for (std::size_t count = 0; count < 8; ++count) {
            std::vector<Hitbox3> hitboxes(count % 5);
            std::ranges::generate(hitboxes, [&] { return any_hitbox(); });
            ShapeId id{};
            require(history.add_shape(hitboxes, id));
            shapes.push_back(hitboxes);
        }
    }

    void edit(EntityId id, Bodies& bodies) {
        const std::uint32_t shape = dice.below(shapes.size());
        const Pose3 anywhere{point(7), body_rotation(id)};
        if (!bodies.contains(id)) {
            const Body body{ShapeId{shape}, 0, 1U << dice.below(2)};
            ++serial;
            bodies[id] = {body, anywhere, shapes[shape], serial, serial, serial};
            return require(history.add(id, body, anywhere));
        }
        Kept& kept = bodies[id];
        const std::uint32_t choice = dice.below(40);
        if (choice == 0) {
            bodies.erase(id);
            require(history.remove(id));
        } else if (choice <= 2) {
            kept.pose = anywhere;
            kept.body.space = dice.chance(0.2F) ? 1 : 0;
            kept.path = kept.outfit = ++serial;
            require(history.teleport(id, kept.pose, kept.body.space));
        } else if (choice <= 4) {
            if (std::exchange(kept.body.shape, ShapeId{shape}) != ShapeId{shape}) {
                kept.hitboxes = shapes[shape];
                kept.outfit = ++serial;
            }
            require(history.reshape(id, ShapeId{shape}));
        } else if (choice <= 22) {
            kept.pose = {kept.pose.position + point(0.5F),
                         body_rotation(id, kept.pose.rotation, 2)};
            require(history.move(id, kept.pose));
        } else if (id % 5 != 0) {
            std::vector<Pose3> poses;
            for (Hitbox3& box : kept.hitboxes) {
                box.pose = {point(dice.chance(0.05F) ? 6 : 1), rotation(box.pose.rotation)};
                poses.push_back(box.pose);
            }
            require(history.animate(id, poses));
        }
    }

    /// Somewhere near a body, at the query's moment.
    Vec3 target(const HitQuery& query) {
        const Bodies& bodies = ticks[static_cast<Tick>(query.moment)];
        const auto body = bodies.lower_bound(dice.below(24));
        return point(1) + (body != bodies.end() ? body->second.pose.position : Vec3{});
    }

    static void expect_true(const Hit3& hit, const Ray3& ray, const Solid& solid) {
        const Point centre = Point::of(ray.origin) + Point::of(ray.direction).unit() * hit.distance;
        EXPECT_LE(hit.distance, ray.length);
        EXPECT_LE(solid.distance_to(centre), ray.radius + margin);
        if (hit.distance > 0) {
            const Point touching = centre - Point::of(hit.normal) * ray.radius;
            EXPECT_LE((touching - Point::of(hit.point)).size(), margin);
        }
    }

    static void expect_true(const Hit3& hit, const Cone3& cone, const Solid& solid) {
        const Point offset = Point::of(hit.point) - Point::of(cone.apex);
        EXPECT_LE(hit.distance, cone.radius);
        EXPECT_LE(solid.distance_to(Point::of(hit.point)), margin);
        EXPECT_NEAR(offset.size(), hit.distance, margin);
        if (hit.distance > 0) {
            EXPECT_LE(offset.angle_to(Point::of(cone.facing)),
                      cone.half_angle + margin / hit.distance);
        }
    }

    static void expect_on_surface(const Hit3& hit, const Solid& solid) {
        const Point at = Point::of(hit.point);
        EXPECT_NEAR(solid.distance_to(at), 0, margin);
        EXPECT_NEAR(solid.distance_to(at + Point::of(hit.normal) * 0.1), 0.1, margin);
    }

    /// Every hit must be true, and none may be missing or further than one that the model finds.
    template <class Volume>
    void compare(const Volume& volume, const HitQuery& query, const std::vector<Hit3>& hits) {
        EXPECT_TRUE(std::ranges::is_sorted(
            hits, {}, [](const Hit3& hit) { return std::pair(hit.distance, hit.entity); }));
        const auto tick = static_cast<Tick>(query.moment);
        const Bodies& next = ticks[std::min(tick + 1, history.now())];
        const Bodies& present = ticks[history.now()];
        std::size_t matched = 0;
        for (const auto& [id, kept] : ticks[tick]) {
            if (kept.body.space != query.space || (kept.body.layers & query.mask) == 0 ||
                id == query.ignore) {
                continue;
            }
            const std::vector<Solid> solids = kept.solids(next.contains(id) ? next.at(id) : kept,
                                                          query.moment - std::floor(query.moment));
            double clear = HUGE_VAL;
            for (const Solid& solid : solids) {
                clear = std::min(clear, solid.clear_hit(volume));
            }
            const auto hit = std::ranges::find(hits, id, &Hit3::entity);
            if (hit == hits.end()) {
                EXPECT_EQ(clear, HUGE_VAL) << "entity " << id << " was missed";
                continue;
            }
            ++matched;
            EXPECT_LE(hit->distance, clear + margin) << "entity " << id;
            EXPECT_EQ(hit->hitbox_name, kept.hitboxes.at(hit->hitbox).name);
            EXPECT_EQ(hit->alive, present.contains(id) && present.at(id).life == kept.life);
            expect_true(*hit, volume, solids[hit->hitbox]);
            if (hit->distance > 0) {
                expect_on_surface(*hit, solids[hit->hitbox]);
            }
        }
        EXPECT_EQ(matched, hits.size());
        hits_seen += matched;
    }

    /// Calls `ask(query)` at a random moment after each tick.
    template <class Ask>
    void play(Tick count, Ask ask) {
        for (Tick now = 0; now < count && !HasFailure(); ++now, history.advance()) {
            SCOPED_TRACE(now);
            Bodies& bodies = ticks[now] = ticks[now - 1];
            for (EntityId id = 0; id < 24; ++id) {
                // Some bodies rest for longer than the history is.
                const bool busy = id % 3 != 0 || dice.chance(0.08F);
                for (std::uint32_t edits = busy ? dice.below(5) : 0; edits != 0; --edits) {
                    edit(id, bodies);
                }
            }
            const Moment moment = std::max(static_cast<Moment>(now) - dice.between(0, 8), 0.0);
            ask(HitQuery{.moment = dice.chance(0.2F) ? std::round(moment) : moment,
                         .space = dice.chance(0.1F) ? 1U : 0U,
                         .mask = dice.chance(0.1F) ? 1 : all_layers,
                         .ignore = dice.below(24)});
        }
        EXPECT_GT(hits_seen, count / 2);
    }

    test::Dice dice{static_cast<std::uint64_t>(GetParam())};
    History3 history{{.ticks = 8}};
    std::vector<std::vector<Hitbox3>> shapes;
    std::map<Tick, Bodies> ticks;
    int serial = 0;
    std::size_t hits_seen = 0;
};

TEST_P(History3ModelTest, RaysAndSweptSpheresAgree) {
    std::vector<Hit3> hits;
    std::vector<Hit3> first;
    play(300, [&](HitQuery query) {
        for (const float radius : {0.0F, 0.0F, dice.between(0, 2)}) {
            const Vec3 away = dice.chance(0.1F) ? Vec3{0, 0, 9} : point(dice.between(1, 50));
            const Ray3 ray{target(query) + away, -away, dice.between(0.5F, 2) * length(away),
                           radius};
            query.max_hits = SIZE_MAX;
            require(history.cast(ray, query, hits));
            compare(ray, query, hits);

            query.max_hits = dice.below(3);
            require(history.cast(ray, query, first));
            hits.resize(std::min(hits.size(), query.max_hits));
            EXPECT_TRUE(std::ranges::equal(first, hits, {}, &Hit3::point, &Hit3::point));
        }
    });
}

TEST_P(History3ModelTest, ConesAgree) {
    std::vector<Hit3> hits;
    play(200, [&](const HitQuery& query) {
        const float special = half_turn / 2 * static_cast<float>(dice.below(2));
        const float half_angle = dice.chance(0.1F) ? special : dice.between(0, half_turn);
        const Cone3 cone{point(7), point(1), half_angle, dice.between(0, 10)};
        require(history.arc(cone, query, hits));
        compare(cone, query, hits);
    });
}

TEST_P(History3ModelTest, WideConesAgreeOnWhatIsBehindThem) {
    std::vector<Hit3> hits;
    play(100, [&](const HitQuery& query) {
        const Vec3 away = point(2);
        const Cone3 cone{target(query) + away, away, dice.between(1.6F, 3), 4};
        require(history.arc(cone, query, hits));
        compare(cone, query, hits);
    });
}

TEST_P(History3ModelTest, BlastsAgree) {
    std::vector<Hit3> hits;
    play(200, [&](const HitQuery& query) {
        const Sphere sphere{point(7), dice.between(0, 8)};
        require(history.blast(sphere, query, hits));
        compare(Cone3{sphere.centre, {1, 0, 0}, half_turn, sphere.radius}, query, hits);
    });
}

INSTANTIATE_TEST_SUITE_P(Seeds, History3ModelTest, testing::Range(1, 4));

}  // namespace
}  // namespace ambit::model
