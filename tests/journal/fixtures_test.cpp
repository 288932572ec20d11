// Every release must read these files as they are. A new format gets a folder and a test of its
// own; nothing here is ever written again.

#include "tests/journal/run_checks.hpp"

namespace ambit::test {
namespace {

constexpr const char* format_1 = AMBIT_SOURCE_DIR "/tests/journal/fixtures/format-1";

TEST(Format1, TheLogIsReadWhole) {
    std::map<std::string_view, int> counts;
    journal::LogReader reader(format_1);
    while (const journal::LogEvent* event = reader.next()) {
        ++counts[name_of(event->kind)];
    }
    const std::map<std::string_view, int> expected{{"start", 2}, {"clock", 5},   {"join", 24},
                                                   {"quit", 24}, {"enter", 229}, {"leave", 229},
                                                   {"set", 12},  {"shot", 18},   {"stop", 1}};
    EXPECT_EQ(counts, expected);
}

TEST(Format1, TheRecordingIsReadWhole) {
    const journal::Recording recording(format_1);
    EXPECT_TRUE(recording.stopped());
    EXPECT_EQ(recording.blocks().size(), 2U);
    EXPECT_EQ(recording.info().settings_toml, "[world]\nsize = 150.0\n");
    EXPECT_EQ(recording.info().bounds.max, (Vec2{150, 150}));
    EXPECT_FALSE(recording.info().own_cosine);

    // The sums were taken from the index itself, as the run was made.
    Tick ticks = 0;
    std::size_t members = 0;
    double coordinates = 0;
    journal::Replay replay(recording);
    for (; replay.next(); ++ticks) {
        const journal::RunState& state = replay.state();
        EXPECT_EQ(state.time, time_of(ticks));
        for (const auto& [id, observer] : state.observers) {
            members += observer.set.size();
        }
        for (const EntityId id : journal::sorted_ids(state.entities)) {
            const Vec2 position = state.entities.at(id).position;
            coordinates += double{position.x} + position.y;
        }
    }
    EXPECT_EQ(ticks, 150U);
    EXPECT_EQ(members, 5222U);
    EXPECT_EQ(coordinates, 250679.75677669048);

    ASSERT_TRUE(replay.seek(60));
    EXPECT_EQ(*replay.state().walls.at(1), Wall::box({{70, 20}, {74, 130}}));
    EXPECT_EQ(replay.state().entities.at(2).look->kind, "scout");
    EXPECT_EQ(replay.state().clients.at(2).name, "player 2");
    EXPECT_EQ(replay.state().link_of(2)->rtt_ms, 96);
    EXPECT_EQ(replay.frame().undelivered.at(0).holdup, Holdup::budget);
    EXPECT_EQ(replay.frame().phases.at(0).ms, 0.25F);
    EXPECT_EQ(recording.history_of(3, 6, 149).tick, 137U);
    EXPECT_EQ(std::get<Ray>(recording.find_shot(60)->shot.shape).length, 50);
    EXPECT_EQ(std::get<Circle>(recording.find_shot(90)->shot.shape).radius, 4);
    EXPECT_EQ(std::get<Cone>(recording.find_shot(132)->shot.shape).half_angle, 0.7F);
    EXPECT_EQ(recording.find_shot(132)->shot.bodies.at(0).hitboxes.at(1).name, "shield");
}

}  // namespace
}  // namespace ambit::test
