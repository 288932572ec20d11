// What the journal keeps for a node of a cluster.

#include "tests/journal/run_checks.hpp"

#include <deque>

namespace ambit::test {
namespace {

class NodeJournal : public testing::Test {
protected:
    NodeJournal() {
        writer.cluster(cluster);
        require(interest.add_entity(1, {}));
        require(interest.add_entity(2, {53, 0}));
        writer.owner(2, 7);
    }

    void step(Tick tick) {
        interest.step();
        writer.end_tick(tick, time_of(tick), interest);
    }

    journal::RunState state_at(Tick tick) {
        writer.flush();
        const journal::Recording recording(writer.folder());
        journal::Replay replay(recording);
        EXPECT_TRUE(replay.seek(tick));
        return replay.state();
    }

    TempFolder temp;
    ClusterRecord cluster{"earth", UINT64_MAX, 3, {{3, "a"}, {7, "b"}}, {{{{0, 0}, {9, 9.5F}}, 7}}};
    Interest interest;
    Journal writer{options_in(temp.path())};
};

TEST_F(NodeJournal, KeepsOwnersAndRegionsAcrossBlocksAndGaps) {
    step(1000);
    step(2000);
    EXPECT_EQ(state_at(2000).entities.at(2).node, 7U);
    EXPECT_TRUE(*state_at(2000).cluster == cluster);

    cluster.regions[0].node = 3;
    writer.cluster(cluster);
    writer.owner(1, 7);
    writer.owner(2, 3);
    interest.step();
    writer.skip_tick(2001, interest);
    step(2002);
    EXPECT_EQ(state_at(2002).entities.at(1).node, 7U);
    EXPECT_EQ(state_at(2002).entities.at(2).node, 0U) << "its own number means no ghost";
    EXPECT_TRUE(*state_at(2002).cluster == cluster);

    require(interest.remove_entity(1));
    require(interest.add_entity(1, {}));
    step(2003);
    EXPECT_EQ(state_at(2003).entities.at(1).node, 0U);
}

TEST_F(NodeJournal, LogsTheClusterOnceAndEachHandoff) {
    step(1000);
    writer.cluster(cluster);
    writer.handoff(5, 7, 3, true);
    step(1001);
    writer.close();
    const std::vector<std::string> lines = log_lines(writer.folder());
    ASSERT_EQ(lines.size(), 5U);
    EXPECT_EQ(lines[1],
              R"({"tick":1000,"event":"cluster","world":"earth","life":"18446744073709551615",)"
              R"("node":3,"nodes":[{"number":3,"name":"a"},{"number":7,"name":"b"}],)"
              R"("regions":[{"node":7,"min_x":0,"min_y":0,"max_x":9,"max_y":9.5}]})");
    EXPECT_EQ(lines[3],
              R"({"tick":1001,"event":"handoff","observer":5,"from":7,"to":3,"restored":true})");
}

TEST(SharedFolder, NodesThatStartTogetherKeepUnderOneCapAndHarmNoOpenFile) {
    const TempFolder temp;
    JournalOptions options = options_in(temp.path());
    options.max_total_mb = 0.2;
    options.max_file_mb = 0.02;
    options.recording_max_total_mb = 0.1;
    options.recording_exact_share = 0.3;
    std::deque<Journal> journals;
    std::deque<SampleRun> runs;
    for (std::uint32_t seed = 1; seed <= 3; ++seed) {
        runs.emplace_back(journals.emplace_back(options), 12, true, seed);
    }
    for (int round = 0; round < 40; ++round) {
        for (SampleRun& run : runs) {
            run.run(15);
        }
        for (Journal& each : journals) {
            each.flush();
        }
    }
    std::uint64_t thinned = 0;
    for (std::size_t node = 0; node < journals.size(); ++node) {
        journals[node].close();
        const JournalStatus status = journals[node].status();
        EXPECT_EQ(status.write_errors, 0U) << status.last_error;
        EXPECT_EQ(status.gaps, 0U);
        thinned += status.thinned_files;
        const journal::Recording recording(journals[node].folder());
        EXPECT_TRUE(recording.damage().empty());
        journal::Replay replay(recording);
        ASSERT_TRUE(replay.seek(runs[node].last_tick()));
        expect_true_state(replay.state(), runs[node]);
        EXPECT_GT(recording.first_tick(), 0U) << "the cap has deleted nothing";
    }
    EXPECT_GT(thinned, 0U);
}

}  // namespace
}  // namespace ambit::test
