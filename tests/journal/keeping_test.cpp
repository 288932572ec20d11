// What becomes of a run's files as they age, and when others touch them.

#include "tests/journal/run_checks.hpp"

namespace ambit::test {
namespace {

namespace fs = std::filesystem;

using journal::FileKind;

JournalOptions thinning_in(const fs::path& dir, double cap_mb = 2) {
    JournalOptions options = options_in(dir);
    options.recording_max_total_mb = cap_mb;
    options.recording_exact_share = 0.1;
    return options;
}

void run_until_thinned(Journal& journal, SampleRun& run, std::uint64_t files) {
    while (journal.status().thinned_files < files) {
        ASSERT_LT(run.last_tick() + 1, 100'000U);
        run.run(50);
        journal.flush();
    }
}

std::uint64_t bytes_of(const fs::path& dir, FileKind kind) {
    std::uint64_t total = 0;
    for (const journal::CappedFile& file : journal::capped_files(dir, kind)) {
        total += file.size;
    }
    return total;
}

TEST(Thinning, KeepsEverySetAndShotAndTwoPositionsASecond) {
    const TempFolder temp;
    Journal journal(thinning_in(temp.path()));
    SampleRun run(journal, 40, true);
    run_until_thinned(journal, run, 3);
    journal.close();

    const journal::Recording recording(journal.folder());
    ASSERT_TRUE(recording.blocks().front().is_thinned);
    ASSERT_FALSE(recording.blocks().back().is_thinned);
    Tick ticks = 0;
    int samples = 0;
    for (journal::Replay replay(recording); replay.next(); ++ticks) {
        const journal::RunState& state = replay.state();
        ASSERT_EQ(state.tick, ticks);
        ASSERT_TRUE(replay.continuous());
        ASSERT_LT(state.tick - state.sampled_tick, 15U);
        ASSERT_EQ(replay.frame().shots.size(), ticks % 10 == 5 ? 1U : 0U);
        if (state.sampled_tick == state.tick) {
            expect_true_state(state, run);
            ++samples;
        }
        for (const auto& [id, set] : run.truth(ticks).sets) {
            ASSERT_EQ(state.observers.at(id).set, set) << "at tick " << ticks;
        }
    }
    EXPECT_EQ(ticks, run.last_tick() + 1);
    EXPECT_LT(samples, ticks * 3 / 4);
    EXPECT_EQ(recording.find_shot(15).value().tick, 15U);
    EXPECT_LT(bytes_of(temp.path(), FileKind::recording), journal.status().recording_bytes);
}

TEST(Thinning, AReaderFollowsAFileAsItIsReplaced) {
    const TempFolder temp;
    Journal journal(thinning_in(temp.path()));
    SampleRun run(journal, 40, true);
    run_slowly(journal, run, 60);
    journal::Recording recording(journal.folder());
    journal::Replay replay(recording);
    ASSERT_TRUE(replay.seek(20));

    run_until_thinned(journal, run, 2);
    recording.refresh();
    ASSERT_TRUE(replay.seek(45));
    expect_true_state(replay.state(), run);
    ASSERT_TRUE(replay.seek(20));
    EXPECT_EQ(replay.state().sampled_tick, 15U);
}

TEST(Thinning, TheNextRunTakesUpAnEarlierOnesFilesUnderTheSameCap) {
    const TempFolder temp;
    fs::path earlier;
    {
        Journal journal(thinning_in(temp.path(), 1));
        SampleRun(journal, 40, true).run(150);
        earlier = journal.folder();
    }
    ASSERT_FALSE(journal::Recording(earlier).blocks().back().is_thinned);
    Journal journal(thinning_in(temp.path(), 1));
    SampleRun run(journal, 40, true);
    run_until_thinned(journal, run, 5);
    EXPECT_TRUE(journal::Recording(earlier).blocks().back().is_thinned);
    EXPECT_TRUE(journal::Recording(earlier).stopped());

    for (; exists(earlier / "recording-00000001.thin.ambit"); journal.flush()) {
        run.run(100);
        ASSERT_LE(bytes_of(temp.path(), FileKind::recording), 1'050'000U);
    }
}

TEST(Keeping, ADeletedFolderIsAnErrorAGapAndANewFolderUnderTheCaps) {
#ifdef _WIN32
    GTEST_SKIP() << "Windows lets nobody delete the log while spdlog has it open";
#endif
    const TempFolder temp;
    JournalOptions options = options_in(temp.path() / "logs");
    options.recording_max_total_mb = 0.5;
    Journal journal(options);
    SampleRun run(journal, 40, true);
    run_slowly(journal, run, 10);
    fs::remove_all(temp.path() / "logs");
    int commands = 0;
    while (journal.status().gaps == 0 || !exists(journal.folder() / ".ambit-run")) {
        ASSERT_LT(run.last_tick(), 2000U);
        journal.command("kick " + std::to_string(++commands));
        run_slowly(journal, run, 1);
    }
    EXPECT_TRUE(mentions(journal.status().last_error, "deleted"));
    run.run(1500);
    journal.close();

    EXPECT_EQ(journal::find_run(temp.path() / "logs"), journal.folder());
    EXPECT_LE(bytes_of(temp.path() / "logs", FileKind::recording), 530'000U);
    EXPECT_GT(expect_true_recording(journal::Recording(journal.folder()), run), 100);
    EXPECT_GT(expect_true_log(journal.folder(), run, 2), 100);
    const auto count = [&](std::string_view event) {
        return std::ranges::count_if(log_lines(journal.folder()), [&](const std::string& line) {
            return line.find(event) != std::string::npos;
        });
    };
    EXPECT_EQ(count(R"("event":"gap")"), 1);
    EXPECT_EQ(count(R"("event":"command")"), commands);
}

TEST(Keeping, TheOldestFileOfAnyServerGoesFirst) {
    const TempFolder temp;
    const auto yesterday = fs::file_time_type::clock::now() - std::chrono::days(1);
    std::vector<fs::path> oldest_first;
    for (const std::uint32_t number : {1, 2}) {
        for (const std::string run : {"run-b", "run-a"}) {
            temp.write(run + "/.ambit-run", "");
            oldest_first.push_back(
                temp.write(run + '/' + journal::file_name(FileKind::log, number), "0123456789"));
            fs::last_write_time(oldest_first.back(),
                                yesterday + std::chrono::hours(oldest_first.size()));
        }
    }
    journal::DiskCap(temp.path() / "run-a", FileKind::log, 25).make_room(1);
    for (std::size_t i = 0; i < oldest_first.size(); ++i) {
        EXPECT_EQ(exists(oldest_first[i]), i >= 2) << oldest_first[i];
    }
}

}  // namespace
}  // namespace ambit::test
