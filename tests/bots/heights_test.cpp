#include "client_sim/bots/run/results.hpp"
#include "tests/support/troupe.hpp"

#include <gtest/gtest.h>

namespace ambit::test {
namespace {

RigOptions among_towers(const std::string& setting) {
    const std::string map = AMBIT_SOURCE_DIR "/config/maps/towers.tmj";
    return {.settings = {"world.map=" + map, "arena.height=true", "arena.damage=false",
                         "world.npcs=20", setting},
            .link = bad_link,
            .referee = true,
            .frames_per_tick = 2};
}

TEST(Climbers, ReachTheRoofsAndHitWhatTheySee) {
    Troupe troupe("heights", 50, among_towers("interest.line_of_sight=false"));
    std::set<ClientId> on_roofs;
    for (int second = 0; second < 15; ++second) {
        troupe.run(30);
        for (const Rig::Member& member : troupe.members()) {
            if (member.client().own()->motion.z > 2.5F) {
                on_roofs.insert(member.id);
            }
        }
    }

    const sim::Findings& found = troupe.referee.findings;
    EXPECT_GT(on_roofs.size(), 10U);
    EXPECT_EQ(found.examples, std::vector<std::string>());
    EXPECT_LE(found.position_error_m.at(0.99), 0.1);
    EXPECT_GT(troupe.hits.clear_hits, 100U);
    EXPECT_GE(ratio(troupe.hits.confirmed, troupe.hits.clear_hits), 0.98);
    EXPECT_GT(troupe.hits.clear_misses, 100U);
    EXPECT_LE(ratio(troupe.hits.wrongly_confirmed, troupe.hits.clear_misses), 0.01);
}

TEST(Climbers, AlreadyHoldWhoeverComesIntoSight) {
    Troupe troupe("heights", 40, among_towers("interest.line_of_sight=true"));
    troupe.run(450);

    const sim::Findings& found = troupe.referee.findings;
    EXPECT_EQ(found.examples, std::vector<std::string>());
    EXPECT_GT(found.withheld, 0U);
    EXPECT_GT(found.came_into_sight, 50U);
    EXPECT_EQ(found.already_held, found.came_into_sight);
}

TEST(Referee, MeasuresErrorInHeight) {
    Troupe troupe("heights", 2,
                  {.settings = {"world.size=20", "arena.height=true"}, .referee = true});
    troupe.members()[0].bot->wiretap().on_incoming = [](wire::ServerPacket& packet) {
        if (packet.has_own()) {
            packet.mutable_own()->set_z(packet.own().z() + 1);
        }
    };
    troupe.run(150);

    EXPECT_NEAR(troupe.referee.findings.position_error_m.at(0.99), 1, 0.1);
}

TEST(Referee, JudgesViewsThatNoticeHeight) {
    for (const ViewMeasure measure : {ViewMeasure::cylinder, ViewMeasure::sphere}) {
        Stage<arena::ArenaGame> stage({.settings = {"arena.height=true"}, .referee = true});
        const Actor viewer = stage.add_at({100, 100});
        const Actor flier = stage.add_at({105, 100});
        View view{.follows = viewer.entity(),
                  .radii = {10, 11},
                  .measure = measure,
                  .half_height = {5, 6}};
        stage.client_game.views_of = [&](const Client& client) {
            return &client == &viewer.client() ? std::vector{view} : std::vector<View>();
        };
        Wall ledge = Wall::box({{104, 99}, {106, 101}});
        ledge.top = 20;
        stage.world().add_wall(ledge);
        stage.world().teleport3(flier.entity(), {105, 100, 20});
        stage.world().set_views(viewer.member.id, {view});
        stage.run(60);
        EXPECT_EQ(stage.referee.findings.examples, std::vector<std::string>());

        View column = view;
        column.measure = ViewMeasure::column;
        stage.world().set_views(viewer.member.id, {column});
        stage.run(60);
        EXPECT_EQ(stage.referee.findings.ghosts, 1U);
    }
}

TEST(ShotOnScreen, NamesTheFirstHitboxOnItsLine) {
    const Kind kind = arena::rules_with_height().kinds[0];
    const Replica body(1, kind);
    const Drawn3 drawn{&body, {{10, 0, 3}}};
    const auto judged = [&](Vec3 from, Vec3 direction) {
        const sim::ShotOnScreen shot = sim::judge_on_screen({from, direction, 40}, {&drawn, 1});
        return std::pair(shot.clarity, shot.hitbox);
    };
    using enum sim::ShotOnScreen::Clarity;

    EXPECT_EQ(judged({0, 0, 4.1F}, {1, 0, 0}), std::pair(clear_hit, 1U));
    EXPECT_EQ(judged({10, 0, 20}, {0, 0, -1}), std::pair(clear_hit, 0U));
    EXPECT_EQ(judged({10, 0, 0}, {0, 0, 1}), std::pair(clear_hit, 2U));
    EXPECT_EQ(judged({0, 0, 4.75F}, {1, 0, 0}).first, unclear);
    EXPECT_EQ(judged({0, 0, 4.95F}, {1, 0, 0}).first, clear_miss);
}

}  // namespace
}  // namespace ambit::test
