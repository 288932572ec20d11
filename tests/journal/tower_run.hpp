#pragma once

#include "tests/journal/sample_run.hpp"

namespace ambit::test {

/// A small run that uses every field with height, in eight ticks.
///
/// A house has a floor at 4 m (wall 1) and a roof at 8 m (wall 2), and a low wall (3) stands
/// outside. Player 1 is in the yard and 2 indoors, with 3 on the floor above; 4 jumps on the roof.
/// Each shot has its tick as its id:
///
///   3  passes 0.2 m over the head of 2       6  a cone
///   4  hits 3 in the head                    7  a blast
///   5  fired upward by 2, stopped by wall 1
class TowerRun {
public:
    static constexpr float eye = 1.6F;

    static std::vector<Hitbox3> figure() {
        return {Hitbox3::capsule("body", {0, 0, 0.3F}, {0, 0, 1.15F}, 0.3F),
                Hitbox3::sphere("head", 0.15F, {0, 0, 1.65F})};
    }

    explicit TowerRun(Journal& journal) : journal_(journal) {
        add_wall(1, {{10, -8}, {26, 8}}, 3.7F, 4);
        add_wall(2, {{14, -8}, {26, 8}}, 7.7F, 8);
        add_wall(3, {{5, -4}, {5.5F, 4}}, 0, 1);
        add_player(1, {0, 0, 0});
        add_player(2, {20, 0, 0});
        add_player(3, {11, 2, 4});
        add_player(4, {20, -5, 8});
        for (Tick tick = 0; tick < 8; ++tick) {
            require(interest_.set_height(4, height_of_jumper(tick)));
            shoot(tick);
            interest_.step();
            journal.end_tick(tick, time_of(tick), interest_);
        }
        journal.close();
    }

    static float height_of_jumper(Tick tick) { return 8 + 0.1F * static_cast<float>(tick); }

private:
    void add_wall(WallId id, const Box& box, float base, float top) {
        Wall wall = Wall::box(box);
        wall.base = base;
        wall.top = top;
        require(walls_.add(id, wall));
    }

    void add_player(EntityId id, Vec3 feet) {
        require(interest_.add_entity(id, feet.xy(), {.group = id % 2}));
        require(interest_.set_height(id, feet.z));
        ObserverRules rules = ObserverRules::around(id);
        rules.views[0].z = eye;
        rules.views[0].measure = id == 1 ? ViewMeasure::cylinder : ViewMeasure::sphere;
        rules.views[0].half_height = {5, 6};
        rules.sight_margin = 0.1F;
        rules.sight_stature = 1.8F;
        require(interest_.add_observer(id, rules));
        journal_.describe3(id, "player", figure());
        journal_.join(id, std::to_string(1000 + id), "player " + std::to_string(id));
    }

    [[nodiscard]] JudgedBody body(EntityId id, bool hit) const {
        const Vec3 feet{*interest_.position_of(id), *interest_.height_of(id)};
        return {.entity = id, .hit = hit, .pose3 = {feet, Quat::of({1})}, .hitboxes3 = figure()};
    }

    void shoot(Tick tick) {
        const auto now = static_cast<Moment>(tick);
        const EntityId shooter = tick == 5 ? 2 : 1;
        ShotRecord shot{.id = tick,
                        .shooter = shooter,
                        .observer = shooter,
                        .weapon = "rifle",
                        .claimed = now,
                        .used = now,
                        .verdict = "miss",
                        .bodies = {body(2, false)}};
        if (tick == 3) {
            shot.shape3 = Ray3{{0, 0, 2}, {1, 0, 0}, 50};
        } else if (tick == 4) {
            shot.shape3 = Ray3{{0, 0, eye}, {11, 2, 5.65F - eye}, 50};
            shot.verdict = "hit";
            shot.target = 3;
            shot.hitbox = "head";
            shot.bodies = {body(3, true)};
        } else if (tick == 5) {
            shot.shape3 = Ray3{{20, 0, eye}, {0, 0, 1}, 50};
            shot.reason = "wall";
            shot.bodies.clear();
        } else if (tick == 6) {
            shot.shape3 = Cone3{{17, 0, 1}, {1, 0, 0}, 0.5F, 2};
        } else if (tick == 7) {
            shot.shape3 = Sphere{{20, 0, 3.3F}, 1};
        }
        if (shot.shape3) {
            journal_.shot(shot);
        }
    }

    Journal& journal_;
    Walls walls_;
    Interest interest_{{.walls = &walls_}};
};

}  // namespace ambit::test
