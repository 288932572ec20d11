#include "server/inspector/verify/verify.hpp"

#include "server/inspector/answers/answers.hpp"
#include "server/inspector/questions/recorded_model.hpp"
#include "tests/inspector/scene.hpp"

namespace ambit::test {
namespace {

namespace fs = std::filesystem;
using inspector::to_text;
using inspector::Verification;
using inspector::verify;
using journal::FileKind;
using journal::files_of;

/// Replaces a run's log with one file of these lines, leaving one out.
void rewrite_log(const fs::path& run, const std::vector<std::string>& lines, std::size_t left_out) {
    for (const fs::path& file : files_of(run, FileKind::log)) {
        fs::remove(file);
    }
    std::ofstream out(run / "interest-00000001.jsonl");
    for (std::size_t i = 0; i < lines.size(); ++i) {
        out << (i == left_out ? "" : lines[i] + '\n');
    }
}

TEST(Verify, PassesARunThatUsesEveryRule) {
    for (std::uint32_t seed = 1; seed <= 4; ++seed) {
        const TempFolder temp;
        JournalOptions options = options_in(temp.path());
        options.max_file_mb = 0.1;
        Journal journal(options);
        SampleRun(journal, 30, true, seed).run(300);
        journal.close();
        const Verification verification = verify(journal.folder());
        EXPECT_TRUE(verification.passed()) << to_text(verification);
        EXPECT_EQ(verification.ticks_recomputed, 300U);
        EXPECT_EQ(verification.ticks_compared, 300U);
        EXPECT_GT(verification.log_sets, 0U);
        ASSERT_EQ(verification.unjudged.count, 1U) << to_text(verification);
        EXPECT_TRUE(mentions(verification.unjudged.first[0], "game's own filter"));

        const Verification one = verify(journal.folder(), {.client_id = "1003"});
        EXPECT_TRUE(one.passed()) << to_text(one);
        EXPECT_GT(one.changes_recomputed, 0U);
        EXPECT_LT(one.changes_recomputed, verification.changes_recomputed / 4);
    }
}

TEST(Verify, JudgesConesByTheCosineThatTheRunWasMadeWith) {
    const TempFolder temp;
    Journal journal(options_in(temp.path()));
    SampleRun(journal, 3, false).run(2);
    journal.close();
    const inspector::RecordedModel today(journal::Recording(journal.folder()).info());
    const inspector::RecordedModel released({.own_cosine = false});
    // glibc 2.36 rounds several of these the other way, such as 0.85.
    for (int hundredths = 0; hundredths < 314; ++hundredths) {
        const float angle = static_cast<float>(hundredths) / 100;
        EXPECT_EQ(today.model.cosine(angle), direction_of(angle).x);
        EXPECT_EQ(released.model.cosine(angle), std::cos(angle));
    }
}

TEST(Verify, FailsWithoutAnyOneEnterOrLeave) {
    for (const bool recording : {true, false}) {
        const TempFolder temp;
        JournalOptions options = options_in(temp.path());
        options.max_file_mb = 0.008;
        options.recording = recording;
        Journal journal(options);
        SampleRun(journal, 14, true).run(50);
        journal.close();
        ASSERT_GT(files_of(journal.folder(), FileKind::log).size(), 2U);

        const std::vector<std::string> lines = log_lines(journal.folder());
        rewrite_log(journal.folder(), lines, SIZE_MAX);
        ASSERT_TRUE(verify(journal.folder()).passed());
        int removed = 0;
        journal::LogEvent event;
        for (std::size_t i = 0; i < lines.size(); ++i) {
            journal::LogParser().parse(lines[i], event);
            if (event.is_change()) {
                rewrite_log(journal.folder(), lines, i);
                EXPECT_FALSE(verify(journal.folder()).passed()) << lines[i];
                ++removed;
            }
        }
        EXPECT_GT(removed, 100);
    }
}

TEST(Verify, SaysWhatGapsHidAndChecksTheRest) {
    const TempFolder temp;
    JournalOptions options = options_in(temp.path());
    options.max_queue_mb = 1e-6;
    Journal journal(options);
    SampleRun run(journal, 30, true);
    for (int gap = 0; gap < 5; ++gap) {
        run_through_a_gap(journal, run);
        run_slowly(journal, run, 20);
    }
    journal.close();
    const Verification verification = verify(journal.folder());
    EXPECT_TRUE(verification.passed()) << to_text(verification);
    EXPECT_GE(verification.ticks_compared, 100U);
    for (const char* words : {"The log skips", "The recording skips", "lingered"}) {
        EXPECT_TRUE(mentions(to_text(verification), words));
    }
}

TEST(Verify, JudgesWhatCapsAndFiltersLeave) {
    const std::vector<std::vector<std::string>> filters{{}, {"enter", "leave"}, {"leave", "set"}};
    for (const std::vector<std::string>& events : filters) {
        const TempFolder temp;
        JournalOptions options = options_in(temp.path());
        options.max_total_mb = 0.02;
        options.recording_max_total_mb = 0.05;
        options.log_events = events;
        options.log_observers = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47};
        Journal journal(options);
        SampleRun(journal, 30, true).run(600);
        journal.close();
        const Verification verification = verify(journal.folder());
        EXPECT_TRUE(verification.passed()) << to_text(verification);
        EXPECT_GT(verification.ticks_compared, 10U);
        for (const char* words : {"are gone", "where the recording starts", "log is filtered"}) {
            EXPECT_TRUE(mentions(to_text(verification), words));
        }
    }
}

TEST(Verify, ReadsARunThatIsGoingOrWasKilled) {
    const TempFolder temp;
    Journal journal(options_in(temp.path() / "live"));
    SampleRun(journal, 30, false).run(150);
    journal.flush();
    const Verification live = verify(journal.folder());
    EXPECT_TRUE(live.passed());
    EXPECT_TRUE(mentions(to_text(live), "still being written"));

    for (const char* torn : {"interest-00000001.jsonl", "recording-00000001.ambit"}) {
        const fs::path killed = temp.path() / fs::path(torn).stem();
        fs::copy(journal.folder(), killed);
        fs::resize_file(killed / torn, fs::file_size(killed / torn) - 1000);
        const Verification verification = verify(killed);
        EXPECT_TRUE(verification.passed()) << to_text(verification);
        EXPECT_GT(verification.ticks_compared, 100U);
        EXPECT_TRUE(mentions(to_text(verification), "no `stop`"));
    }
}

using VerifyScene = Scene;

// Both files are wrong alike, so only brute force can tell.
TEST_F(VerifyScene, FailsWhenTheIndexMissedAChange) {
    require(interest.add_entity(2, {10, 0}));
    step(2);
    interest.step();
    require(interest.move_entity(2, {100, 0}));
    journal.end_tick(tick, time_of(tick), interest);
    journal.close();
    const Verification verification = verify(journal.folder());
    EXPECT_EQ(
        verification.failures.first,
        std::vector<std::string>{"Tick 2: brute force has entity 2 leave the set of observer 1 "
                                 "(out_of_range), and the recording does not. Tick 2 is at "
                                 "2026-12-25T21:40:00.066Z."});
}

TEST_F(VerifyScene, FailsWhenAVisitIsMissingWholeOrASetLineIsWrong) {
    step();
    require(interest.add_entity(2, {10, 0}));
    step();
    require(interest.remove_entity(2));
    step(2);
    journal.close();
    std::vector<std::string> lines = log_lines(journal.folder());

    std::vector<std::string> wrong_set = lines;
    wrong_set.insert(wrong_set.begin() + 4,
                     R"({"tick":1,"event":"set","observer":1,"entities":[2,3]})");
    rewrite_log(journal.folder(), wrong_set, SIZE_MAX);
    EXPECT_TRUE(mentions(to_text(verify(journal.folder())), "jsonl:5: the set of observer 1"));

    std::erase_if(lines,
                  [](const std::string& line) { return bool{mentions(line, "\"entity\":2")}; });
    rewrite_log(journal.folder(), lines, SIZE_MAX);
    EXPECT_EQ(verify(journal.folder()).failures.count, 2U);
}

TEST_F(VerifyScene, DoesNotPassARunWithNothingInIt) {
    EXPECT_TRUE(mentions(refusal_of([&] { (void)verify(journal.folder()); }), "no tick"));
}

}  // namespace
}  // namespace ambit::test
