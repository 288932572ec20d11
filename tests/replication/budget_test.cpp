#include "server/replication/pacing/budget.hpp"

#include "tests/support/dice.hpp"
#include "tests/support/stage.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace ambit::test {
namespace {

/// 600 named things within 20 m of where players start, each turning sharply all the time.
class Crowd {
public:
    explicit Crowd(World& world) : world_(world) {
        for (int count = 0; count < 600; ++count) {
            things.push_back(world.spawn({"thing", centre + dice_.point(14)}));
            world.set(things.back(), "label", "bot " + std::to_string(count));
            world.set(things.back(), "health", 100);
        }
    }

    void mill() {
        for (const EntityId thing : things) {
            const Motion motion = world_.motion_of(thing);
            const float heading = distance(motion.position, centre) > 20
                                      ? angle_of(centre - motion.position)
                                      : motion.heading + dice_.between(-0.15F, 0.15F);
            world_.move(thing, {motion.position + direction_of(heading) * 0.2F, heading});
        }
    }

    std::vector<EntityId> things;

private:
    static constexpr Vec2 centre{250, 250};

    World& world_;
    Dice dice_{1};
};

TEST(Budget, ANewcomerLearnsACrowdWithinASecond) {
    Stage<> stage;
    Crowd crowd(stage.world());
    const Actor viewer = stage.invite();
    stage.settle();
    for (int tick = 0; tick < 30; ++tick) {
        crowd.mill();
        stage.run(1);
    }

    EXPECT_EQ(viewer.client().entities().size(), 601U);
    EXPECT_LE(stage.server().counters().largest_datagram, 1200U);
}

/// The parameter is the size of a reliable message that is sent in every tick.
class BudgetInACrowd : public testing::TestWithParam<std::size_t> {};

// The second would fill the budget alone.
INSTANTIATE_TEST_SUITE_P(Messages, BudgetInACrowd, testing::Values(1, 1100));

TEST_P(BudgetInACrowd, HoldsInEverySecondAndStarvesNothing) {
    Stage<> stage;
    Crowd crowd(stage.world());
    const Actor viewer = stage.add();
    std::vector<std::size_t> bytes_by_tick;
    viewer.member.intercepts_down = [&](netcode::ByteView datagram) {
        bytes_by_tick.back() += datagram.size();
    };
    Tick longest_silence = 0;
    for (int tick = 0; tick < 300; ++tick) {
        crowd.mill();
        stage.world().send(To::Everyone{}, 1, std::string(GetParam(), 'x'));
        bytes_by_tick.push_back(0);
        stage.run(1);
        for (const EntityId thing : tick >= 90 ? crowd.things : std::vector<EntityId>()) {
            longest_silence =
                std::max(longest_silence,
                         viewer.client().newest_tick() - viewer.client().find(thing)->updated_at());
        }
    }

    for (auto first = bytes_by_tick.begin(); first + 31 != bytes_by_tick.end(); ++first) {
        ASSERT_LE(std::accumulate(first, first + 31, std::size_t{0}), 32000U);
    }
    EXPECT_GT(stage.count(core::Counter::updates_held_back), 0U);
    EXPECT_LT(longest_silence, 30U);
    EXPECT_GT(viewer.puppet.events.size(), 50U);
}

TEST(Budget, WhenItBindsTheNearAreUpdatedMoreOftenThanTheFar) {
    Stage<> stage;
    Crowd crowd(stage.world());
    const Actor viewer = stage.add_at({225, 250});
    std::array<double, 2> total_age{};
    std::array<double, 2> samples{};
    for (int tick = 0; tick < 120; ++tick) {
        crowd.mill();
        stage.run(1);
        for (const EntityId thing : tick >= 30 ? crowd.things : std::vector<EntityId>()) {
            const float past_middle = stage.world().position_of(thing).x - 250;
            if (std::abs(past_middle) < 5) {
                continue;
            }
            const std::size_t is_far = past_middle > 0 ? 1 : 0;
            total_age[is_far] += static_cast<double>(viewer.client().newest_tick() -
                                                     viewer.client().find(thing)->updated_at());
            ++samples[is_far];
        }
    }

    EXPECT_LT(total_age[0] / samples[0], 0.8 * total_age[1] / samples[1]);
}

TEST(Budget, ASmallOneStillCarriesBothTheStreamAndEntities) {
    Stage<> stage({.settings = {"replication.bytes_per_second=4000"}, .link = {.loss = 0.2}});
    const Actor viewer = stage.add();
    Crowd crowd(stage.world());
    stage.world().send(To::Everyone{}, 1, std::string(3000, 'x'));
    for (int tick = 0; tick < 900; ++tick) {
        crowd.mill();
        stage.run(1);
    }

    EXPECT_EQ(viewer.puppet.events.size(), 1U);
    EXPECT_GT(viewer.client().entities().size(), 100U);
}

TEST(Budget, ATrickleOfEventsDoesNotSpendItAllOnHeaders) {
    for (const int events : {1, 4}) {
        Stage<> stage({.settings = {"server.tick_rate=60", "replication.bytes_per_second=4000"}});
        const Actor viewer = stage.add();
        EntityId thing = 0;
        for (int tick = 0; tick < 150; ++tick) {
            for (int count = 0; count < events; ++count) {
                stage.world().send(To::Everyone{}, 1, "abcd", Delivery::unreliable);
            }
            if (tick == 120) {
                thing = stage.world().spawn({"thing", {251, 250}});
                stage.world().set(thing, "label", std::string(60, 'a'));
            }
            stage.run(1);
        }

        EXPECT_NE(viewer.client().find(thing), nullptr);
    }
}

TEST(Budget, AHugeOneDoesNotOverfillTheStream) {
    Stage<> stage({.settings = {"replication.bytes_per_second=20000000"}});
    const Actor viewer = stage.add();
    for (std::uint32_t type = 1; type <= 7; ++type) {
        stage.world().send(To::Everyone{}, type, std::string(65536, 'x'));
    }
    stage.run(1);
    stage.world().add_wall(Wall::box({{1, 1}, {2, 2}}));

    EXPECT_TRUE(stage.run_until([&] { return viewer.client().walls().size() == 1; }, 5));
    EXPECT_TRUE(stage.run_until([&] { return viewer.puppet.events.size() == 7; }));
}

TEST(Budget, CanBeSpentAtALowTickRate) {
    replication::Budget budget(32000, 5);
    std::size_t spent = 0;
    for (int tick = 0; tick < 5; ++tick) {
        budget.refill(1.0 / 5, 0);
        spent += budget.available();
        budget.spend(budget.available());
    }

    EXPECT_GT(spent, 26000U);
    EXPECT_LE(spent, 32000U);
}

TEST(Budget, BacksOffUnderSustainedLossAndRecovers) {
    replication::Budget budget(32000, 30);
    const auto share_after = [&](int seconds, double loss) {
        for (int tick = 0; tick < 30 * seconds; ++tick) {
            budget.refill(1.0 / 30, loss);
        }
        return budget.share();
    };

    EXPECT_EQ(share_after(10, 0.05), 1);
    EXPECT_EQ(share_after(10, 0.3), 0.25);
    EXPECT_EQ(share_after(4, 0), 1);
}

}  // namespace
}  // namespace ambit::test
