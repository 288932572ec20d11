#include "tests/support/dice.hpp"

#include <ambit/spatial/history3.hpp>

#include <gtest/gtest.h>

#include <map>

namespace ambit {
namespace {

/// Plays moves, amendments, teleports and skips on both histories, beside a list of every tick's
/// position.
TEST(HistoryAmend, AgreesWithAListOfEveryTick) {
    constexpr Tick kept = 8;
    test::Dice dice(5);
    History flat({.ticks = kept});
    History3 tall({.ticks = kept});
    Body body;
    require(flat.add_shape(std::array{Hitbox::circle("body", 0.5F)}, body.shape));
    require(tall.add_shape(std::array{Hitbox3::sphere("body", 0.5F)}, body.shape));
    require(flat.add(1, body, {}));
    require(tall.add(1, body, {}));
    // Each holds from its tick until the next.
    std::map<Tick, Vec2> places{{0, {}}};
    Tick trail_start = 0;
    std::vector<Hit> hits;
    std::vector<Hit3> hits3;
    for (int round = 0; round < 1000 && !HasFailure(); ++round) {
        const Tick now = flat.now();
        const Vec2 to = places.rbegin()->second + dice.point(3);
        const std::uint32_t choice = dice.below(10);
        Tick since = now;
        if (choice == 0) {
            require(flat.teleport(1, {to}));
            require(tall.teleport(1, {{to, 0}}));
            trail_start = now;
        } else if (choice <= 2) {
            require(flat.move(1, {to}));
            require(tall.move(1, {{to, 0}}));
        } else {
            since = now - std::min<Tick>(now, choice == 3 ? dice.below(12) : 1);
            require(flat.amend(1, since, {to}));
            require(tall.amend(1, since, {{to, 0}}));
        }
        since = std::max({since, trail_start, flat.oldest()});
        places.erase(places.lower_bound(since), places.end());
        places[since] = to;

        const Tick skip = round == 500 ? 1'000'000'000 : dice.chance(0.1F) ? dice.below(12) : 1;
        flat.skip(skip);
        tall.skip(skip);
        for (Tick tick = flat.oldest(); tick <= flat.now(); ++tick) {
            const Vec2 place = std::prev(places.upper_bound(tick))->second;
            const HitQuery query{.moment = static_cast<Moment>(tick)};
            EXPECT_EQ(flat.pose_at(1, query.moment)->position, place) << round;
            EXPECT_EQ(tall.pose_at(1, query.moment)->position.xy(), place) << round;
            require(flat.blast({place, 0.1F}, query, hits));
            require(tall.blast({{place, 0}, 0.1F}, query, hits3));
            EXPECT_EQ(hits.size() + hits3.size(), 2U) << round;
        }
    }
    EXPECT_EQ(flat.amend(1, flat.now() + 1, {}), Status::bad_moment);
    EXPECT_EQ(tall.amend(1, tall.now() + 1, {}), Status::bad_moment);
    EXPECT_EQ(flat.amend(2, flat.now(), {}), Status::unknown_id);
}

TEST(HistoryAmend, MovesTheEndOfTheTrailBeforeAChangeOfShape) {
    History history;
    Body standing;
    ShapeId crouching{};
    require(history.add_shape(std::array{Hitbox::circle("body", 0.5F)}, standing.shape));
    require(history.add_shape(std::array{Hitbox::circle("body", 0.3F)}, crouching));
    require(history.add(1, standing, {}));
    history.advance();
    require(history.reshape(1, crouching));
    history.advance();
    require(history.amend(1, 0, {{10, 0}}));
    EXPECT_EQ(history.pose_at(1, 0.5)->position.x, 5);
    std::vector<Hit> hits;
    require(history.blast({{5, 0}, 0.1F}, {.moment = 0.5}, hits));
    EXPECT_EQ(hits.size(), 1U);
}

}  // namespace
}  // namespace ambit
