#include "tests/support/troupe.hpp"

#include <gtest/gtest.h>

namespace ambit::test {
namespace {

/// Six bots that fight on the bad link, and are too healthy to die.
class AScoreboard : public testing::Test {
protected:
    static constexpr double rifle_damage = 25;

    AScoreboard() {
        for (std::uint64_t seed = 0; seed < 6; ++seed) {
            stage.add_bot(std::make_unique<sim::ArenaBot>(
                script.scenario.groups[0], script.tallies[0], script.hits, seed, &board));
        }
        stage.settle();
    }

    EntityId entity_of(std::size_t bot) {
        return stage.world().entity_of(stage.members()[bot].id).value();
    }

    sim::DamageAudit fight() {
        stage.run(150);
        board.holds_fire = true;
        stage.run(45);
        return board.damage.value().audit(rifle_damage);
    }

    Script script{sim::load_scenario("combat")};
    sim::Scoreboard board{.damage = sim::DamageLedger()};
    Stage<arena::ArenaGame> stage{
        {.settings = {"world.size=30", "arena.health=1000000", "arena.friendly_fire=true"},
         .link = bad_link}};
};

TEST_F(AScoreboard, FindsThatEachHitDoesItsDamageOnce) {
    const sim::DamageAudit audit = fight();
    EXPECT_EQ(audit.bots, 6U);
    EXPECT_GT(audit.hits, 15U);
    EXPECT_EQ(audit.wrong, 0U);
    EXPECT_EQ(board.hits_across_nodes.clear_hits, 0U);
}

TEST_F(AScoreboard, FindsDamageThatIsDoubledOrLost) {
    fight();
    World& world = stage.world();
    for (const auto& [bot, change] : {std::pair{0U, -rifle_damage}, {1U, rifle_damage}}) {
        world.set(entity_of(bot), "health", world.get(entity_of(bot), "health").number + change);
    }
    EXPECT_EQ(fight().wrong, 2U);
}

TEST_F(AScoreboard, KeepsShotsAtAnotherNodesBotApart) {
    board.nodes[entity_of(0)] = 2;
    script.hits = {};
    fight();
    const sim::HitTally& across = board.hits_across_nodes;
    EXPECT_GT(across.confirmed, 0U);
    EXPECT_GT(across.clear_misses, 0U);
    EXPECT_LT(across.clear_hits, script.hits.clear_hits);
}

TEST(DamageLedger, LeavesOutTheDeadAndLetsAnUnnamedHitExplainOneLoss) {
    sim::DamageLedger ledger;
    ledger.note_health(1, 0, 100);
    ledger.note_health(1, 100, 100);
    ledger.note_hit(1);
    ledger.note_hit(0);
    ledger.note_health(2, 90, 100);
    EXPECT_EQ(ledger.audit(10).died, 1U);
    EXPECT_EQ(ledger.audit(10).wrong, 0U);
    ledger.note_health(3, 90, 100);
    EXPECT_EQ(ledger.audit(10).wrong, 1U);
}

}  // namespace
}  // namespace ambit::test
