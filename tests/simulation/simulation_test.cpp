#include "tests/simulation/simulation.hpp"

#include "tests/support/thread_workers.hpp"

#include <gtest/gtest.h>

namespace ambit::test {
namespace {

std::uint64_t from_environment(const char* name, std::uint64_t fallback) {
    const char* const text = std::getenv(name);
    return text != nullptr ? std::stoull(text) : fallback;
}

TEST(Simulation, EveryReplicaConvergesOnceTheLinkHeals) {
    const std::uint64_t first = from_environment("AMBIT_SEED", 1);
    for (std::uint64_t seed = first; seed < first + from_environment("AMBIT_SEEDS", 40); ++seed) {
        SCOPED_TRACE("AMBIT_SEED=" + std::to_string(seed));
        Simulation simulation(seed);
        simulation.storm(450);
        simulation.heal();
        EXPECT_EQ(simulation.difference(), "");
    }
}

TEST(Simulation, NobodyIsDroppedAtAQuarterLostAndHalfASecondOfDelay) {
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        Simulation simulation(seed, nullptr, {{.round_trip_s = 0.5, .loss = 0.25}});
        simulation.storm(1800);
        simulation.heal();
        EXPECT_EQ(simulation.difference(), "") << "seed " << seed;
    }
}

TEST(Simulation, FindsADroppedLeave) {
    Simulation simulation(1);
    simulation.storm(100);
    for (const Actor& actor : simulation.actors()) {
        actor.wiretap().on_incoming = [](wire::ServerPacket& packet) { packet.clear_leaves(); };
    }
    simulation.storm(100);
    simulation.heal();

    EXPECT_TRUE(simulation.difference().ends_with("holds a ghost")) << simulation.difference();
}

TEST(Simulation, GivesTheSameWorldOnAnyThreads) {
    std::vector<std::string> worlds;
    for (const std::size_t threads : {1, 2, 5}) {
        ThreadWorkers workers(threads);
        Simulation simulation(3, &workers);
        simulation.storm(100);
        worlds.push_back(simulation.describe_world());
    }

    EXPECT_GT(worlds[0].size(), 1000U);
    EXPECT_TRUE(worlds[0] == worlds[1] && worlds[0] == worlds[2]);
}

}  // namespace
}  // namespace ambit::test
