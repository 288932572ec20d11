#include "server/base/percentiles.hpp"
#include "tests/support/troupe.hpp"

#include <gtest/gtest.h>

namespace ambit::test {
namespace {

sim::HitTally fight(const LinkConditions& link, const std::string& max_rewind_ms = "600") {
    Troupe troupe(
        "combat", 30,
        {.settings = {"world.size=48", "arena.damage=false", "hits.max_rewind_ms=" + max_rewind_ms},
         .link = link});
    troupe.run(450);
    EXPECT_GT(troupe.hits.clear_hits, 300U);
    EXPECT_GT(troupe.hits.clear_misses, 100U);
    return troupe.hits;
}

TEST(Fairness, TheServerAgreesWithTheShootersScreen) {
    for (const LinkConditions& link : {LinkConditions{}, {0.25}, bad_link}) {
        const sim::HitTally hits = fight(link);
        EXPECT_GE(ratio(hits.confirmed, hits.clear_hits), 0.99) << link.round_trip_s;
        EXPECT_LE(ratio(hits.wrongly_confirmed, hits.clear_misses), 0.005) << link.round_trip_s;
    }
}

TEST(Fairness, WithoutRewindingItDoesNot) {
    const sim::HitTally hits = fight(bad_link, "0");
    EXPECT_LT(ratio(hits.confirmed, hits.clear_hits), 0.5);
}

TEST(Fairness, CheatsGainNothingAndAreCounted) {
    Troupe troupe("cheats", 24,
                  {.settings = {"world.size=48", "arena.damage=false"}, .link = {0.1}});
    troupe.run(300);

    const sim::GroupTally& honest = troupe.tallies.front();
    for (std::size_t group = 0; group < troupe.tallies.size(); ++group) {
        SCOPED_TRACE(troupe.scenario.groups[group].name);
        const sim::GroupTally& tally = troupe.tallies[group];
        ASSERT_GT(tally.seconds, 0);
        EXPECT_LE(tally.metres / tally.seconds, arena::top_speed * 1.001);
        EXPECT_LE(ratio(tally.shots_fired, tally.seconds), 5.1);
        // The tolerance, and the two ticks of drawing delay that a clean link does not need.
        EXPECT_LE(tally.longest_rewind_ms, honest.longest_rewind_ms + 100 + 67 + 34);
    }
    for (const core::Counter counter :
         {core::Counter::inputs_too_early, core::Counter::inputs_invalid,
          core::Counter::claims_clamped, core::Counter::shots_refused}) {
        EXPECT_GT(troupe.count(counter), 0U) << static_cast<int>(counter);
    }
}

}  // namespace
}  // namespace ambit::test
