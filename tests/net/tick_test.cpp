#include "server/net/thread_pool.hpp"
#include "server/net/tick_schedule.hpp"

#include <gtest/gtest.h>

#include <latch>
#include <set>

namespace ambit::net {
namespace {

TEST(TickSchedule, DoesNotDriftInAWeekOfTicksThatEndLate) {
    constexpr double start = 1e6;
    constexpr int week_s = 7 * 86400;
    TickSchedule schedule(start, 30, 5);
    std::uint64_t skipped = 0;
    for (int tick = 0; tick < 30 * week_s; ++tick) {
        skipped += schedule.advance(schedule.due() + 0.01 * (tick % 7));
    }
    EXPECT_EQ(skipped, 0U);
    EXPECT_EQ(schedule.due(), start + week_s);
}

TEST(TickSchedule, MakesUpABoundedNumberOfTicksAndReportsTheRest) {
    struct Case {
        std::uint32_t max_catch_up;
        double stall_s;
        std::uint64_t skipped;
        int at_once;
    };
    // At 10 Hz. One of the ticks that run at once is the present period's own.
    for (const Case& each : {Case{5, 0.05, 0, 0}, Case{5, 0.35, 0, 3}, Case{5, 0.65, 0, 6},
                             Case{5, 0.75, 1, 6}, Case{5, 10.05, 94, 6}, Case{0, 10.05, 99, 1}}) {
        SCOPED_TRACE(each.stall_s);
        TickSchedule schedule(0, 10, each.max_catch_up);
        EXPECT_EQ(schedule.advance(each.stall_s), each.skipped);
        int at_once = 0;
        for (; schedule.due() <= each.stall_s; ++at_once) {
            EXPECT_EQ(schedule.advance(each.stall_s), 0U);
        }
        EXPECT_EQ(at_once, each.at_once);
        EXPECT_NEAR(schedule.due(), each.stall_s + 0.05, 1e-9);
    }
}

TEST(PoolThreads, RunEachPartOnceInEachRound) {
    for (const std::size_t count : {1, 2, 5}) {
        ThreadPool pool(count);
        // Not atomic, so that a missing barrier between rounds is a race.
        std::vector<int> runs(count);
        for (int round = 1; round <= 2000; ++round) {
            pool.run([&](std::size_t part) { ++runs.at(part); });
            ASSERT_EQ(runs, std::vector<int>(count, round));
        }
    }
}

TEST(PoolThreads, RunPartsSideBySide) {
    ThreadPool pool(4);
    std::latch all_here(4);
    std::vector<std::thread::id> threads(4);
    pool.run([&](std::size_t part) {
        threads[part] = std::this_thread::get_id();
        all_here.arrive_and_wait();
    });
    EXPECT_EQ(std::set(threads.begin(), threads.end()).size(), 4U);
}

TEST(PoolThreads, PassOnAFailureOnceAllPartsHaveEndedAndThenGoOn) {
    ThreadPool pool(4);
    std::atomic<int> begun = 0;
    const auto fail_odd_parts = [&](std::size_t part) {
        ++begun;
        if (part % 2 == 1) {
            throw std::out_of_range("odd");
        }
    };
    EXPECT_THROW(pool.run(fail_odd_parts), std::out_of_range);
    EXPECT_EQ(begun, 4);
    pool.run([&](std::size_t) { ++begun; });
    EXPECT_EQ(begun, 8);
}

}  // namespace
}  // namespace ambit::net
