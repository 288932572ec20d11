#include "tests/c/calls.hpp"
#include "tests/support/child.hpp"

#include <cmath>
#include <functional>

namespace ambit::test {
namespace {

/// Whether ambit-inspect succeeds, and says each of these.
testing::AssertionResult inspector_says(const Arguments& arguments, const Arguments& phrases) {
    Child inspect("ambit-inspect", arguments);
    const bool is_ok = inspect.wait() == 0 && std::ranges::all_of(phrases, [&](const auto& phrase) {
                           return inspect.out().find(phrase) != std::string::npos;
                       });
    return testing::AssertionResult(is_ok) << inspect.out() << inspect.err();
}

TEST(CJournal, GivesAServerOfOnesOwnTheInspectorsAnswers) {
    const TempFolder temp;
    const std::string dir = temp.path() / "lögs";
    ambit_journal_def def = defaults(ambit_default_journal_def);
    def.dir = dir.c_str();
    const auto owned = made(ambit_journal_create, ambit_journal_destroy, def);
    ambit_journal* const journal = owned.get();

    const auto walls = new_walls();
    ambit_interest_def sighted = defaults(ambit_default_interest_def);
    sighted.walls = walls.get();
    const auto interest = new_interest(sighted);
    const auto history =
        made(ambit_history_create, ambit_history_destroy, defaults(ambit_default_history_def));
    const ambit_hitbox torso{"torso", {}, {}, 0.5F};
    ambit_body_def body = defaults(ambit_default_body_def);
    body.shape = answer<uint32_t>(ambit_history_add_shape, history.get(), &torso, 1);

    const ambit_id hunter = 1;
    const ambit_id deer = 2;
    add_entity(interest.get(), hunter, {});
    add_entity(interest.get(), deer, {20, 0, 0});
    const ambit_pose grazing{{20, 0}, 0};
    ok(ambit_history_add(history.get(), deer, &body, &grazing));
    ambit_view_def view = defaults(ambit_default_view_def);
    ambit_observer_def observer = defaults(ambit_default_observer_def);
    observer.views = &view;
    observer.view_count = 1;
    observer.has_self = observer.has_sight_margin = true;
    observer.self = hunter;
    ok(ambit_interest_add_observer(interest.get(), hunter, &observer));
    ok(ambit_journal_join(journal, hunter, "account-17", "Ann"));
    ok(ambit_journal_describe(journal, deer, "deer", &torso, 1));
    ok(ambit_journal_number(journal, deer, "health", 73));
    ok(ambit_journal_flag(journal, deer, "alarmed", true));
    ok(ambit_journal_text(journal, deer, "mood", "wary"));

    const ambit_vec2 ends[] = {{10, -30}, {10, 30}};
    ambit_wall_def fence = defaults(ambit_default_wall_def);
    fence.points = ends;
    fence.point_count = 2;
    fence.solid = false;
    const ambit_ray ray{{}, {1, 0}, 40, 0};
    ambit_shot_def shot = defaults(ambit_default_shot_def);
    EXPECT_TRUE(fails(ambit_journal_shot(journal, &shot), AMBIT_BAD_ARGUMENT, "exactly one shape"));

    constexpr double christmas_2026 = 1'798'156'800;
    for (uint64_t tick = 0; tick < 40; ++tick) {
        if (tick == 5) {
            shot = {.size = shot.size,
                    .id = 9,
                    .shooter = hunter,
                    .observer = hunter,
                    .target = deer,
                    .claimed = 3,
                    .used = 3.5,
                    .weapon = "bow",
                    .verdict = "hit",
                    .hitbox = "torso",
                    .ray = &ray,
                    .history = history.get(),
                    .has_observer = true,
                    .has_target = true};
            ok(ambit_journal_shot(journal, &shot));
            ok(ambit_journal_event(journal, "startled", "by an arrow", &deer, nullptr));
            ok(ambit_journal_undelivered(journal, hunter, &deer, 1, AMBIT_HOLDUP_BUDGET));
            ok(ambit_journal_command(journal, "build fence", nullptr));
        } else if (tick == 10) {
            ok(ambit_walls_add(walls.get(), 5, &fence));
            ok(ambit_walls_share(walls.get(), 1, 0));
            const ambit_box glade{{-40, -40}, {40, 40}};
            ok(ambit_journal_describe_space(journal, 1, "glade", &glade));
        } else if (tick == 30) {
            ok(ambit_walls_remove(walls.get(), 5));
            ok(ambit_walls_unshare(walls.get(), 1));
        }
        step(interest.get());
        ok(ambit_journal_end_tick(journal, tick, christmas_2026 + static_cast<double>(tick) / 30,
                                  interest.get()));
        ok(ambit_history_advance(history.get()));
    }
    step(interest.get());
    EXPECT_TRUE(fails(ambit_journal_end_tick(journal, 39, 0, interest.get()), AMBIT_BAD_ARGUMENT,
                      "must rise"));
    EXPECT_TRUE(fails(ambit_journal_end_tick(journal, 40, christmas_2026 * 1000, interest.get()),
                      AMBIT_BAD_ARGUMENT, "in seconds"));
    ok(ambit_journal_close(journal));
    EXPECT_TRUE(fails(ambit_journal_sent(journal, 1), AMBIT_BAD_STATE, "closed"));
    const auto status = sized_answer<ambit_journal_status>(ambit_journal_get_status, journal);
    EXPECT_TRUE(status.log_bytes > 0 && status.write_errors == 0 && status.gaps == 0);
    EXPECT_TRUE(std::string(status.folder).starts_with(dir));

    const auto why_at = [&](const char* tick) {
        return Arguments{"why", dir, "--client", "account-17", "--entity", "2", "--tick", tick};
    };
    EXPECT_TRUE(inspector_says({"verify", dir}, {}));
    EXPECT_TRUE(inspector_says(why_at("5"), {"2026-12-25", "Ann", "deer", "budget", "73", "wary"}));
    EXPECT_TRUE(inspector_says(why_at("29"), {"walls hide it"}));
    EXPECT_TRUE(inspector_says({"shot", dir, "--id", "9"}, {"bow", "torso", "3.5"}));
    EXPECT_TRUE(inspector_says({"tail", dir, "--lines", "99"}, {"build fence"}));
}

TEST(CJournal, RecordsAGapForAStepOrAnEditThatItMissed) {
    const TempFolder temp;
    const std::string dir = temp.path();
    ambit_journal_def def = defaults(ambit_default_journal_def);
    def.dir = dir.c_str();
    const auto journal = made(ambit_journal_create, ambit_journal_destroy, def);
    const auto walls = new_walls();
    ambit_interest_def sighted = defaults(ambit_default_interest_def);
    sighted.walls = walls.get();
    const auto interest = new_interest(sighted);
    ok(ambit_interest_add_observer_around(interest.get(), 1, 1, {50, 55}));
    uint64_t tick = 0;
    ambit_id next_entity = 1;
    const auto edit = [&] { add_entity(interest.get(), next_entity++, {}); };
    const auto play = [&] {
        edit();
        step(interest.get());
    };
    const auto end_tick = [&] {
        ok(ambit_journal_flush(journal.get()));
        return ambit_journal_end_tick(journal.get(), ++tick, 0, interest.get());
    };
    const std::function<void()> slips[] = {play, edit,
                                           [&] { ok(ambit_walls_share(walls.get(), 1, 0)); }};
    for (const auto& slip : slips) {
        EXPECT_TRUE(fails(end_tick(), AMBIT_BAD_STATE, "has not been stepped"));
        play();
        ok(end_tick());
        play();
        slip();
        EXPECT_TRUE(fails(end_tick(), AMBIT_BAD_STATE, "recorded as a gap"));
        for (int more = 0; more < 3; ++more) {
            play();
            ok(end_tick());
        }
    }
    EXPECT_TRUE(fails(ambit_journal_end_tick(journal.get(), 99, 0, new_interest().get()),
                      AMBIT_BAD_ARGUMENT, "is not the index"));
    ok(ambit_journal_close(journal.get()));
    EXPECT_EQ(sized_answer<ambit_journal_status>(ambit_journal_get_status, journal.get()).gaps, 3U);
    EXPECT_TRUE(inspector_says({"verify", dir}, {"skips ticks 3 to 4", "9 ticks"}));
}

TEST(CJournal, RefusesNumbersThatTheInspectorCouldNotShow) {
    ambit_journal_def def = defaults(ambit_default_journal_def);
    def.log = def.recording = false;
    const auto owned = made(ambit_journal_create, ambit_journal_destroy, def);
    ambit_journal* journal = owned.get();
    const ambit_id entity = 1;
    const float heading = NAN;
    const ambit_hitbox hollow{"body", {}, {}, -1};
    const ambit_hitbox3 unturned{"body"};
    const ambit_link_report in_percent{.observer = 4, .loss = 5};
    const ambit_box inside_out{{1, 1}, {0, 0}};
    EXPECT_TRUE(fails(ambit_journal_headings(journal, &entity, &heading, 1), AMBIT_BAD_DIRECTION));
    EXPECT_TRUE(fails(ambit_journal_describe(journal, 1, "deer", &hollow, 1), AMBIT_BAD_SIZE));
    EXPECT_TRUE(
        fails(ambit_journal_describe3(journal, 1, "deer", &unturned, 1), AMBIT_BAD_ROTATION));
    EXPECT_TRUE(
        fails(ambit_journal_links(journal, &in_percent, 1), AMBIT_BAD_ARGUMENT, "observer 4"));
    EXPECT_TRUE(fails(ambit_journal_phase(journal, "physics", NAN), AMBIT_BAD_SIZE));
    EXPECT_TRUE(fails(ambit_journal_describe_space(journal, 1, "", &inside_out), AMBIT_BAD_SIZE));
    def.radii = {9, 8};
    EXPECT_TRUE(fails(ambit_journal_create(&def, &journal), AMBIT_BAD_SIZE, "radii"));
}

}  // namespace
}  // namespace ambit::test
