#include "tests/cluster/trial.hpp"

#include <gtest/gtest.h>

#include <ranges>

namespace ambit::test {
namespace {

/// As in the lone server's simulation, AMBIT_SEED is the first seed, and AMBIT_SEEDS how many.
auto seeds() {
    const auto number_in = [](const char* name, std::uint64_t usual) {
        const char* const text = std::getenv(name);
        return text != nullptr ? std::stoull(text) : usual;
    };
    const std::uint64_t first = number_in("AMBIT_SEED", 1);
    return std::views::iota(first, first + number_in("AMBIT_SEEDS", 2));
}

LinkConditions link_for(std::uint64_t seed) {
    return seed % 2 == 0 ? LinkConditions::bad() : LinkConditions{0.04};
}

TEST(ClusterSimulation, HandoffsLoseNothingAndShowNothing) {
    Trial trial(1, 3, 24, {.round_trip_s = 0.1});
    trial.rig.run_seconds(30);
    trial.check_convergence();
    EXPECT_EQ(trial.audit.faults, "");
    EXPECT_EQ(trial.audit.fills, 1);
    EXPECT_GT(trial.handoffs(), 40U);
    EXPECT_GT(trial.audit.client_messages, 5000U);
    EXPECT_GT(trial.audit.replies, 300U);
    EXPECT_GT(trial.audit.boardings, 5U);
}

TEST(ClusterSimulation, RestartsAndABadBusLoseNothing) {
    for (const std::uint64_t seed : seeds()) {
        Trial trial(seed, 2 + seed % 3, 12, link_for(seed));
        trial.run_gently(30);
        trial.check_convergence();
        EXPECT_EQ(trial.audit.faults, "") << "seed " << seed;
    }
}

TEST(ClusterSimulation, CrashesStallsAndCutsLeaveOneOwnerForEverything) {
    for (const std::uint64_t seed : seeds()) {
        Trial trial(seed, 3 + seed % 3, 12, link_for(seed));
        trial.run_harshly(40);
        trial.check_convergence();
        EXPECT_EQ(trial.audit.faults, "") << "seed " << seed;
    }
}

TEST(ClusterSimulation, APlantedDoubleOwnerIsFound) {
    Trial trial(1, 3, 6);
    trial.audit.has_crashed = true;
    trial.rig.nodes[2].port.is_cut = trial.rig.nodes[2].port.is_deceived = true;
    trial.rig.run_seconds(5);
    EXPECT_NE(trial.audit.faults.find("has two owners"), std::string::npos) << trial.audit.faults;
}

}  // namespace
}  // namespace ambit::test
