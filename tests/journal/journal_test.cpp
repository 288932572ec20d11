#include "server/journal/collector.hpp"
#include "tests/journal/run_checks.hpp"

#ifndef _WIN32
#include <sys/resource.h>
#endif

#include <csignal>
#include <utility>

namespace ambit::test {
namespace {

namespace fs = std::filesystem;
using journal::FileKind;
using journal::files_of;
using journal::Recording;

// Windows has no limit on the size of a process's files.
#ifndef _WIN32
/// While it lasts, no file of this process can grow past a size, as on a full disk.
class FullDisk {
public:
    explicit FullDisk(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit limit{bytes, before_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    ~FullDisk() {
        setrlimit(RLIMIT_FSIZE, &before_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    void (*handler_)(int);
    rlimit before_{};
};
#endif

std::uintmax_t bytes_under(const fs::path& dir, FileKind kind) {
    std::uintmax_t total = 0;
    for (const auto& entry : fs::recursive_directory_iterator(dir)) {
        total += journal::file_number(kind, entry.path()) != 0 ? entry.file_size() : 0;
    }
    return total;
}

std::vector<journal::Gap> gaps_in(const fs::path& run) {
    std::vector<journal::Gap> gaps;
    journal::LogReader reader(run);
    while (const journal::LogEvent* event = reader.next()) {
        if (event->kind == journal::EventKind::gap) {
            gaps.push_back(event->details.gap);
        }
    }
    return gaps;
}

TEST(Journal, RefusesBadOptionsInOneLine) {
    const TempFolder temp;
    const auto refusal = [](const JournalOptions& options) {
        return refusal_of([&] { const Journal journal(options); });
    };
    EXPECT_TRUE(mentions(refusal({.dir = temp.write("a_file", "") / "logs"}), "set log.dir"));
    EXPECT_TRUE(mentions(refusal({.dir = temp.path(), .max_file_mb = 0}), "max_file_mb"));
    EXPECT_TRUE(mentions(refusal({.dir = temp.path(), .tick_rate = std::nan("")}), "tick_rate"));
    EXPECT_TRUE(mentions(refusal({.dir = temp.path(), .log_events = {"gap"}}), "choose from"));

    Journal journal(options_in(temp.path()));
    journal.end_tick(5, time_of(5), Interest());
    EXPECT_TRUE(mentions(refusal_of([&] { journal.end_tick(5, time_of(5), Interest()); }), "rise"));
}

TEST(Journal, WritesOnlyWhatIsOn) {
    for (const bool log : {false, true}) {
        for (const bool recording : {false, true}) {
            const TempFolder temp;
            Journal journal({.dir = temp.path(), .log = log, .recording = recording});
            SampleRun(journal, 5, true).run(20);
            journal.flush();
            journal.close();
            EXPECT_EQ(bytes_under(temp.path(), FileKind::log), journal.status().log_bytes);
            EXPECT_EQ(bytes_under(temp.path(), FileKind::recording),
                      journal.status().recording_bytes);
            EXPECT_EQ(journal.status().log_bytes > 0, log);
            EXPECT_EQ(journal.status().recording_bytes > 0, recording);
            EXPECT_EQ(fs::is_empty(temp.path()), !log && !recording);
        }
    }
}

TEST(Journal, ASlowDiskLeavesGapsThatFullSetsFollow) {
    const TempFolder temp;
    JournalOptions options = options_in(temp.path());
    options.max_queue_mb = 1e-6;
    Journal journal(options);
    SampleRun run(journal, 30, true);
    for (int gap = 0; gap < 8; ++gap) {
        run_slowly(journal, run, 10);
        run_through_a_gap(journal, run);
    }
    journal.close();

    const JournalStatus status = journal.status();
    const std::vector<journal::Gap> gaps = gaps_in(journal.folder());
    EXPECT_EQ(gaps.size(), 8U);
    EXPECT_EQ(status.gaps, 8U);
    std::uint64_t skipped = 0;
    for (const journal::Gap& gap : gaps) {
        skipped += gap.last_tick - gap.first_tick;
    }
    EXPECT_EQ(skipped, status.skipped_ticks);
    EXPECT_GT(expect_true_log(journal.folder(), run), 80);
    EXPECT_EQ(expect_true_recording(Recording(journal.folder()), run),
              run.last_tick() + 1 - skipped);
}

TEST(Journal, AStopInsideAGapSaysSo) {
    const TempFolder temp;
    JournalOptions options = options_in(temp.path());
    options.max_queue_mb = 1e-6;
    Journal journal(options);
    SampleRun run(journal, 10, false);
    while (journal.status().gaps == 0) {
        run.run(1);
    }
    journal.close();
    ASSERT_EQ(gaps_in(journal.folder()).size(), 1U);
    EXPECT_EQ(gaps_in(journal.folder())[0].last_tick, run.last_tick());
    EXPECT_TRUE(mentions(log_lines(journal.folder()).back(), "\"stop\""));
}

#ifndef _WIN32
TEST(Journal, AFullDiskCostsLinesAndThenBothFilesRecover) {
    // With no room at all, and with room for part of a line.
    for (const rlim_t room : {0, 50}) {
        const TempFolder temp;
        Journal journal(options_in(temp.path()));
        SampleRun run(journal, 30, true);
        run_slowly(journal, run, 20);
        {
            const FullDisk full(room == 0 ? 0 : journal.status().log_bytes + room);
            run_slowly(journal, run, 1);
            const FullDisk fuller(0);
            run_slowly(journal, run, 70);
        }
        EXPECT_GE(journal.status().write_errors, 4U);
        EXPECT_TRUE(mentions(journal.status().last_error, "File too large"));
        run_slowly(journal, run, 60);
        journal.close();

        const std::vector<journal::Gap> gaps = gaps_in(journal.folder());
        ASSERT_EQ(gaps.size(), 1U);
        EXPECT_TRUE(gaps[0].failed);
        EXPECT_EQ(gaps[0].first_tick, 20U);
        EXPECT_EQ(gaps[0].last_tick, 110U);
        EXPECT_GT(expect_true_log(journal.folder(), run), 50);
        const Recording recording(journal.folder());
        EXPECT_GE(expect_true_recording(recording, run), 59);
        EXPECT_TRUE(recording.stopped());
        EXPECT_TRUE(recording.damage().empty());
        EXPECT_EQ(files_of(journal.folder(), FileKind::log).size(), 2U);
    }
}
#endif

TEST(Journal, CanStartOnAnIndexThatIsAlreadyRunning) {
    const TempFolder temp;
    Journal journal(options_in(temp.path()));
    SampleRun run(journal, 20, false);
    run.run_unrecorded();
    run.run(30);
    journal.close();
    EXPECT_GT(expect_true_log(journal.folder(), run), 10);
    const Recording recording(journal.folder());
    EXPECT_EQ(expect_true_recording(recording, run), 30);
    EXPECT_FALSE(recording.blocks()[0].starts_run);
}

TEST(Journal, CapsCoverAllRunsAndDeleteOnlyWhatAmbitWrote) {
    const TempFolder temp;
    JournalOptions options = options_in(temp.path());
    options.max_total_mb = 0.15;
    options.recording_max_total_mb = 0.15;

    Journal other_server(options);
    SampleRun other_run(other_server, 3, false);
    other_run.run(5);
    other_server.flush();
    fs::path old_run;
    {
        Journal journal(options);
        SampleRun(journal, 30, false).run(50);
        old_run = journal.folder();
    }
    const std::vector<fs::path> not_ours{
        temp.write("notes.txt", "x"),
        temp.write("run-20200101T000000Z/interest-00000001.jsonl", ""),
        temp.write(other_server.folder() / "interest-00000000-saved.jsonl", "x")};

    Journal journal(options);
    SampleRun run(journal, 40, true);
    for (int round = 0; round < 100; ++round) {
        run.run(10);
        journal.flush();
        ASSERT_LE(bytes_under(temp.path(), FileKind::log), 150'000U);
        ASSERT_LE(bytes_under(temp.path(), FileKind::recording), 150'000U);
    }
    journal.close();

    EXPECT_FALSE(fs::exists(old_run));
    EXPECT_TRUE(
        std::ranges::all_of(not_ours, [](const fs::path& file) { return fs::exists(file); }));
    EXPECT_EQ(expect_true_recording(Recording(other_server.folder()), other_run), 5);
    EXPECT_FALSE(log_lines(other_server.folder()).empty());
    EXPECT_EQ(journal::find_run(temp.path()), journal.folder());

    const Recording recording(journal.folder());
    EXPECT_GT(recording.first_tick(), 0U);
    const int kept = expect_true_recording(recording, run);
    EXPECT_EQ(kept, 1000 - recording.first_tick());
    EXPECT_GT(expect_true_log(journal.folder(), run), 100);
    EXPECT_NEAR(*journal.status().recording_hours * 3600 * 30, kept, kept * 0.25);
    EXPECT_GT(*journal.status().log_hours, 0);
}

TEST(Journal, FindsTheRunThatALogdirMeans) {
    const TempFolder temp;
    EXPECT_TRUE(mentions(refusal_of([&] { (void)journal::find_run(temp.path()); }), "no run"));
    Journal early({.dir = temp.path(), .started = time_of(0)});
    const Journal late({.dir = temp.path(), .started = time_of(300)});
    EXPECT_EQ(journal::find_run(temp.path()), late.folder());
    EXPECT_EQ(journal::find_run(temp.path(), time_of(299)), early.folder());
    EXPECT_EQ(journal::find_run(temp.path(), time_of(300)), late.folder());
    EXPECT_EQ(journal::find_run(early.folder()), early.folder());
    EXPECT_TRUE(journal::is_live(early.folder()));
    early.close();
    EXPECT_FALSE(journal::is_live(early.folder()));
}

TEST(Collector, HandsOverOnlyWhatMoved) {
    Interest interest;
    journal::Collector collector({});
    const auto moves = [&](Tick tick) {
        interest.step();
        return std::exchange(collector.finish(tick, {}, interest), {}).frame.moves.size();
    };
    for (EntityId id = 0; id < 1000; ++id) {
        require(interest.add_entity(id, {static_cast<float>(id), 0}));
    }
    EXPECT_EQ(moves(0), 0U);
    require(interest.move_entity(500, {1, 1}));
    EXPECT_EQ(moves(1), 1U);
    require(interest.remove_entity(3));
    require(interest.remove_entity(700));
    EXPECT_LE(moves(2), 2U);
    require(interest.add_entity(2000, {}));
    EXPECT_LE(moves(3), 1U);
    EXPECT_EQ(moves(4), 0U);
}

TEST(Collector, MissesNoMoveWhenItIsToldOfSomeAndFindsOthers) {
    Interest interest;
    journal::Collector collector({});
    const auto recorded_move = [&](Tick tick, Vec2 position, journal::KnownMoves known) {
        require(interest.move_entity(1, position));
        interest.step();
        const journal::Batch batch = std::exchange(collector.finish(tick, {}, interest, known), {});
        return batch.frame.moves.at(0).position;
    };
    require(interest.add_entity(1, {0, 0}));
    interest.step();
    collector.finish(0, {}, interest) = {};
    const std::vector<Placement> away{{1, {5, 5}}};
    EXPECT_EQ(recorded_move(1, {5, 5}, away), (Vec2{5, 5}));
    EXPECT_EQ(recorded_move(2, {0, 0}, {}), (Vec2{0, 0}));
}

}  // namespace
}  // namespace ambit::test
