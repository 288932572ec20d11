#include "tests/journal/run_checks.hpp"

namespace ambit::test {
namespace {

using journal::EventKind;
using journal::FileKind;
using journal::files_of;

TEST(Log, IsSpelledAsDocumented) {
    const TempFolder temp;
    Journal journal(options_in(temp.path()));
    Interest interest;
    const auto end_tick = [&](Tick tick) {
        interest.step();
        journal.end_tick(tick, time_of(tick), interest);
    };
    require(interest.add_entity(17, {0, 0}));
    require(interest.add_entity(93, {60, 0}));
    require(interest.add_entity(4, {0, 3}));
    require(interest.add_observer(17, ObserverRules::around(17)));
    journal.join(17, "18446744073709551615", "first");
    end_tick(0);
    require(interest.move_entity(93, {49.8F, 0}));
    end_tick(1);
    require(interest.move_entity(93, {55.126F, 0}));
    journal.shot({.id = 7,
                  .shooter = 17,
                  .observer = 17,
                  .weapon = "rifle",
                  .claimed = std::nan(""),
                  .used = 28.5,
                  .verdict = "hit",
                  .reason = "clamped",
                  .target = 4,
                  .hitbox = "head"});
    end_tick(31);
    journal.close();

    EXPECT_EQ(journal.folder(), temp.path() / "run-20261225T214000Z");
    EXPECT_EQ(
        read_file(journal.folder() / "interest-00000001.jsonl"),
        R"({"tick":0,"event":"start","format":1,"time":"2026-12-25T21:40:00Z","tick_rate":30,)"
        R"("enter_radius":50,"leave_radius":55}
{"tick":0,"event":"clock","time":"2026-12-25T21:40:00.000Z"}
{"tick":0,"event":"join","observer":17,"client_id":"18446744073709551615","name":"first"}
{"tick":0,"event":"enter","observer":17,"entity":4,"reason":"in_range","distance":3.0}
{"tick":1,"event":"enter","observer":17,"entity":93,"reason":"in_range","distance":49.8}
{"tick":31,"event":"clock","time":"2026-12-25T21:40:01.033Z"}
{"tick":31,"event":"leave","observer":17,"entity":93,"reason":"out_of_range","distance":55.13}
{"tick":31,"event":"shot","id":7,"shooter":17,"observer":17,"weapon":"rifle","claimed":null,)"
        R"("used":28.5,"verdict":"hit","reason":"clamped","target":4,"hitbox":"head"}
{"tick":32,"event":"leave","observer":17,"entity":4,"reason":"observer_removed"}
{"tick":32,"event":"quit","observer":17,"client_id":"18446744073709551615","reason":"stopped"}
{"tick":32,"event":"stop","time":"2026-12-25T21:40:01Z"}
)");
}

TEST(Log, NamesStayText) {
    const TempFolder temp;
    const std::string name = "\"}\n{\"tick\":9,\"event\":\"stop\"}\xff{}%v";
    Journal journal(options_in(temp.path()));
    journal.join(1, name, name);
    journal.end_tick(0, time_of(0), Interest());
    journal.close();
    EXPECT_EQ(log_lines(journal.folder()).size(), 5U);
    const journal::Recording recording(journal.folder());
    journal::Replay replay(recording);
    ASSERT_TRUE(replay.next());
    EXPECT_EQ(replay.state().clients.at(1).name, name);
}

TEST(Log, EachRotatedFileIsCompressedAndCanBeReadAlone) {
    const TempFolder temp;
    JournalOptions options = options_in(temp.path());
    options.max_file_mb = 0.1;
    Journal journal(options);
    SampleRun run(journal, 40, true);
    run.run(300);
    journal.close();

    const auto files = files_of(journal.folder(), FileKind::log);
    ASSERT_GE(files.size(), 4U);
    for (std::uint32_t part = 1; part <= files.size(); ++part) {
        EXPECT_EQ(files[part - 1].extension(), part < files.size() ? ".zst" : ".jsonl");
        EXPECT_GT(expect_true_log(journal.folder(), run, part), 0);
    }
    EXPECT_LE(std::filesystem::file_size(files.back()), 100'000U);
    // The marker, the recording, and no other form of any log file.
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(journal.folder()), {}),
              files.size() + 2);
    EXPECT_EQ(journal.status().gaps + journal.status().write_errors, 0U);
}

TEST(Log, AQuitFollowsItsLeavesAndAJoinPrecedesItsEnters) {
    const TempFolder temp;
    Journal journal(options_in(temp.path()));
    SampleRun run(journal, 20, true);
    run.run(200);
    journal.close();

    Sets sets;
    int quits = 0;
    journal::LogReader reader(journal.folder());
    while (const journal::LogEvent* event = reader.next()) {
        if (event->kind == EventKind::join) {
            sets[*event->observer];
        } else if (event->is_change()) {
            ASSERT_TRUE(sets.contains(*event->observer)) << event->line;
            journal::update_set(sets[*event->observer], event->entity,
                                event->kind == EventKind::enter);
        } else if (event->kind == EventKind::quit) {
            EXPECT_TRUE(sets.extract(*event->observer).mapped().empty()) << event->line;
            ++quits;
        }
    }
    EXPECT_GT(quits, 25);
    EXPECT_TRUE(sets.empty());
}

TEST(Log, AFilterKeepsOnlyWhatItNames) {
    const TempFolder temp;
    JournalOptions options = options_in(temp.path());
    options.log_observers = {7, 3};
    options.log_events = {"enter", "join"};
    Journal journal(options);
    SampleRun run(journal, 20, false);
    run.run(60);
    journal.close();

    std::map<EventKind, int> counts;
    journal::LogReader reader(journal.folder());
    while (const journal::LogEvent* event = reader.next()) {
        ++counts[event->kind];
        EXPECT_TRUE(!event->observer || event->observer == 3U || event->observer == 7U);
    }
    EXPECT_EQ(counts.size(), 4U);
    EXPECT_EQ(counts[EventKind::join], 2);
    EXPECT_GT(counts[EventKind::enter], 5);
    EXPECT_TRUE(mentions(log_lines(journal.folder()).front(),
                         R"("only_observers":[3,7],"only_events":["enter","join"])"));
    EXPECT_EQ(expect_true_recording(journal::Recording(journal.folder()), run), 60);
}

TEST(Log, IsReadToItsLastWholeLine) {
    const TempFolder temp;
    const std::string whole = R"({"tick":0,"event":"start","format":1,"later":[{}]})"
                              "\n"
                              R"({"event":"enter","entity":2,"observer":1,"tick":3})"
                              "\r\n"
                              R"({"tick":4,"event":"from_a_later_release","observer":"x"})"
                              "\n";
    const auto file = temp.write("interest-00000001.jsonl", whole + R"({"tick":5,"ev)");
    journal::LogReader reader(temp.path());
    EXPECT_EQ(reader.next()->kind, EventKind::start);
    EXPECT_EQ(reader.next()->entity, 2U);
    EXPECT_EQ(reader.next()->kind, EventKind::unknown);
    EXPECT_EQ(reader.next(), nullptr);
    std::ofstream(file, std::ios::app) << R"(ent":"stop"})" << '\n';
    EXPECT_EQ(reader.next()->kind, EventKind::stop);
}

TEST(Log, DamageIsNamed) {
    const TempFolder temp;
    const auto refusal = [&](const char* name, const std::string& text) {
        const auto file = temp.write(name, text);
        std::string message = refusal_of([&] { log_lines(temp.path()); });
        std::filesystem::remove(file);
        return message;
    };
    const char* const plain = "interest-00000001.jsonl";
    EXPECT_TRUE(
        mentions(refusal(plain, "{\"tick\":1,\"event\":\"stop\"}\nnonsense\n"), "line 2 of"));
    EXPECT_TRUE(mentions(refusal(plain, "{\"tick\":1,\"event\":\"enter\",\"observer\":-1}\n"),
                         "\"observer\" is not a whole number"));
    EXPECT_TRUE(mentions(refusal(plain, "{\"tick\":0,\"event\":\"start\",\"format\":2}\n"),
                         "use a newer ambit-inspect"));
    EXPECT_TRUE(mentions(refusal("interest-00000001.jsonl.zst", "not compressed"), "zstd"));
    std::string packed;
    journal::Compressor().compress("{\"tick\":1,\"event\":\"stop\"}\n", packed);
    packed.pop_back();
    EXPECT_TRUE(mentions(refusal("interest-00000001.jsonl.zst", packed), "cut short"));
}

}  // namespace
}  // namespace ambit::test
