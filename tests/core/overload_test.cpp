#include "tests/support/stage.hpp"

#include <gtest/gtest.h>

namespace ambit::test {
namespace {

using core::Overload;

void run_at_load(Rig& rig, double busy_share, Tick ticks) {
    for (; ticks != 0; --ticks) {
        rig.run(1);
        rig.server().note_load(busy_share, rig.now());
    }
}

TEST(Overload, OneStallChangesNothing) {
    Stage<> stage;
    run_at_load(stage, 50, 1);
    run_at_load(stage, 1.5, 5);
    run_at_load(stage, 0.5, 60);

    EXPECT_TRUE(stage.notices().empty());
}

TEST(Overload, DegradesInOrderSaysSoAndRecovers) {
    Stage<> stage;
    World& world = stage.world();
    const Actor actor = stage.add(1);
    const std::array things{world.spawn({"thing", {255, 250}}), world.spawn({"thing", {290, 250}})};
    // Of the near and the far thing, which both turn in every tick.
    const auto updates_in_40_ticks = [&] {
        std::array<int, 2> updates{};
        for (int tick = -20; tick < 40; ++tick) {
            for (const EntityId thing : things) {
                world.move(thing, {world.position_of(thing), static_cast<float>(tick)});
            }
            stage.run(1);
            for (std::size_t at = 0; tick >= 0 && at < things.size(); ++at) {
                updates[at] += actor.client().find(things[at])->updated_at() + 1 == world.tick();
            }
        }
        return updates;
    };
    EXPECT_EQ(updates_in_40_ticks(), (std::array{40, 40}));

    run_at_load(stage, 1.2, 30);
    EXPECT_EQ(updates_in_40_ticks(), (std::array{40, 20}));
    run_at_load(stage, 1.2, 30);
    EXPECT_EQ(updates_in_40_ticks(), (std::array{20, 10}));
    EXPECT_EQ(stage.add(2).client().phase(), Client::Phase::playing);

    run_at_load(stage, 1.2, 30);
    EXPECT_EQ(stage.notices(),
              (std::vector<std::string>{"overloaded: far entities are updated less often",
                                        "overloaded: snapshots go out on every second tick",
                                        "overloaded: new clients are refused"}));
    EXPECT_EQ(stage.add(3).client().end_reason(), "overloaded");
    EXPECT_EQ(stage.add(2).client().phase(), Client::Phase::playing);

    run_at_load(stage, 0.3, 270);
    EXPECT_EQ(stage.notices().back(), "recovering: full service");
    EXPECT_EQ(updates_in_40_ticks(), (std::array{40, 40}));
}

}  // namespace
}  // namespace ambit::test
