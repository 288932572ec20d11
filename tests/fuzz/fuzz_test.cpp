#include "tests/fuzz/target.hpp"

#include <gtest/gtest.h>

namespace ambit::fuzz {
namespace {

TEST(Fuzz, EverySeedReachesTheCodeBehindTheChecks) {
    for (const Target* target : all_targets) {
        const std::vector<std::string> seeds = target->seeds();
        EXPECT_FALSE(seeds.empty()) << target->name;
        for (std::size_t index = 0; index < seeds.size(); ++index) {
            EXPECT_TRUE(target->run(seeds[index])) << target->name << " seed " << index + 1;
        }
        EXPECT_FALSE(target->run("")) << target->name;
    }
}

}  // namespace
}  // namespace ambit::fuzz
