#include "client_sim/bots/tampering.hpp"
#include "tests/support/troupe.hpp"

#include <gtest/gtest.h>

namespace ambit::test {
namespace {

using sim::ShotOnScreen;

TEST(Referee, FindsNothingWrongWithTheStandardLoadOnTheBadLink) {
    Troupe troupe("wander", 60,
                  {.settings = {"world.size=69", "interest.enter_radius=25"},
                   .link = bad_link,
                   .referee = true});
    troupe.run(300);

    const sim::Findings& found = troupe.referee.findings;
    EXPECT_GT(found.pairs_judged, 10'000U);
    EXPECT_EQ(found.examples, std::vector<std::string>());
    EXPECT_LE(found.position_error_m.at(0.99), 0.1);
    EXPECT_LT(found.longest_silence_s, 1);
}

TEST(Referee, JudgesLineOfSightInTheTown) {
    Troupe troupe("wander", 40,
                  {.settings = {"world.map=" AMBIT_SOURCE_DIR "/config/maps/town.tmx",
                                "interest.line_of_sight=true"},
                   .link = bad_link,
                   .referee = true});
    troupe.run(450);

    const sim::Findings& found = troupe.referee.findings;
    EXPECT_EQ(found.examples, std::vector<std::string>());
    EXPECT_GT(ratio(found.withheld, found.pairs_in_range), 0.5);
    EXPECT_GT(found.came_into_sight, 50U);
    EXPECT_EQ(found.already_held, found.came_into_sight);
    for (const Rig::Member& member : troupe.members()) {
        EXPECT_FALSE(
            troupe.world().walls().overlaps({member.client().predicted().position, 0.49F}));
    }
}

class Planted : public testing::Test {
protected:
    std::array<std::uint64_t, 3> ghosts_missing_and_wrong_after(Tick ticks) {
        stage.run(ticks);
        const sim::Findings& found = stage.referee.findings;
        return {found.ghosts, found.missing, found.wrong_properties};
    }

    Stage<> stage{{.referee = true}};
    Actor viewer = stage.add_at({100, 100});
    Actor other = stage.add_at({400, 400});
};

TEST_F(Planted, AGhostCountsAfterASecond) {
    sim::plant_ghost(*viewer.member.bot, other.entity());

    EXPECT_EQ(ghosts_missing_and_wrong_after(25), (std::array<std::uint64_t, 3>{0, 0, 0}));
    EXPECT_EQ(ghosts_missing_and_wrong_after(60), (std::array<std::uint64_t, 3>{1, 0, 0}));
}

TEST_F(Planted, ADepartedBotIsAGhostAfterItsGrace) {
    stage.world().teleport(other.entity(), {110, 100});
    stage.run(30);
    viewer.wiretap().on_incoming = [](wire::ServerPacket& packet) { packet.clear_destroyed(); };
    other.member.bot.reset();

    EXPECT_EQ(ghosts_missing_and_wrong_after(15 * 30), (std::array<std::uint64_t, 3>{0, 0, 0}));
    EXPECT_EQ(ghosts_missing_and_wrong_after(60), (std::array<std::uint64_t, 3>{1, 0, 0}));
}

TEST_F(Planted, AnOmissionCounts) {
    sim::plant_omission(*viewer.member.bot);
    stage.world().teleport(other.entity(), {110, 100});

    EXPECT_EQ(ghosts_missing_and_wrong_after(60), (std::array<std::uint64_t, 3>{0, 1, 0}));
}

TEST_F(Planted, AWrongPropertyCounts) {
    stage.world().teleport(other.entity(), {110, 100});
    stage.run(30);
    viewer.wiretap().on_incoming = [](wire::ServerPacket& packet) { packet.clear_changes(); };
    stage.world().set(other.entity(), "health", 5);

    EXPECT_EQ(ghosts_missing_and_wrong_after(60), (std::array<std::uint64_t, 3>{0, 0, 1}));
}

TEST(ShotOnScreen, IsClearOnlyByTenCentimetres) {
    const Kind kind = arena::rules().kinds[0];
    const Replica body(1, kind);
    const auto passing_at = [&](float offset) {
        const Drawn drawn{&body, {{10, offset}}};
        return sim::judge_on_screen({{0, 0}, {1, 0}, 40}, {&drawn, 1}).clarity;
    };
    EXPECT_EQ(passing_at(0.39F), ShotOnScreen::Clarity::clear_hit);
    EXPECT_EQ(passing_at(0.41F), ShotOnScreen::Clarity::unclear);
    EXPECT_EQ(passing_at(-0.59F), ShotOnScreen::Clarity::unclear);
    EXPECT_EQ(passing_at(-0.61F), ShotOnScreen::Clarity::clear_miss);
    EXPECT_EQ(passing_at(1.01F), ShotOnScreen::Clarity::unclear);
}

}  // namespace
}  // namespace ambit::test
