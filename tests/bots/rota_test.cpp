#include "client_sim/bots/run/rota.hpp"

#include <gtest/gtest.h>

namespace ambit::sim {
namespace {

std::vector<std::size_t> four_turns(Rota& rota, double now) {
    return {rota.next(now), rota.next(now), rota.next(now), rota.next(now)};
}

TEST(Rota, PassesOverAServerUntilItHasRested) {
    Rota rota(3);
    EXPECT_TRUE(rota.fail(1, 0));
    EXPECT_EQ(four_turns(rota, 1), (std::vector<std::size_t>{0, 2, 0, 2}));
    EXPECT_EQ(four_turns(rota, Rota::rest_s), (std::vector<std::size_t>{0, 1, 2, 0}));
}

TEST(Rota, GivesUpOnlyOnceAllHaveFailedSinceASuccess) {
    Rota rota(2);
    EXPECT_TRUE(rota.fail(0, 0));
    rota.succeed();
    EXPECT_TRUE(rota.fail(1, 1));
    EXPECT_EQ(four_turns(rota, 1), (std::vector<std::size_t>{0, 0, 0, 0}));
    EXPECT_FALSE(rota.fail(0, 1));
}

}  // namespace
}  // namespace ambit::sim
