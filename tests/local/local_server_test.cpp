#include <ambit/server/local_server.hpp>

#include "tests/support/bare_game.hpp"
#include "tests/support/puppet.hpp"
#include "tests/support/temp_folder.hpp"

#include <gtest/gtest.h>

namespace ambit::test {
namespace {

using Calls = std::vector<std::string>;

class Local : public testing::Test {
protected:
    BareGame game;
    Puppet ann;
    Puppet bob;
    LocalServer server{game};
};

template <class Error = std::invalid_argument>
void expect_error(const std::function<void()>& call, const std::string& cause) {
    try {
        call();
        ADD_FAILURE() << "no error about " << cause;
    } catch (const Error& error) {
        EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
    }
}

TEST_F(Local, AJoinEndsInPlayWithTheChosenAccount) {
    const LocalClient first = server.join(ann, {.id = 1002, .name = "Ann", .user_data = "gold"});
    const LocalClient second = server.join(bob);

    const ClientInfo& info = *server.world().find_client(1002);
    EXPECT_EQ(info.name, "Ann");
    EXPECT_STREQ(info.user_data.c_str(), "gold");
    EXPECT_NE(second.id(), first.id());
    EXPECT_EQ(second.entity(), server.world().entity_of(second.id()));
    EXPECT_TRUE(server.run_until([&] { return first.client().find(second.entity()) != nullptr; }));
}

TEST_F(Local, AJoinEndsWithAnEntityOnABadLinkToo) {
    server.set_link(LinkConditions::bad());
    for (int count = 0; count < 20; ++count) {
        const LocalClient client = server.join(ann);
        EXPECT_TRUE(server.world().exists(client.entity()));
        client.vanish();
    }
}

TEST(LocalServer, AJoinEndsWhenTheGameRefuses) {
    struct Closed : BareGame {
        void on_join(World& world, const ClientInfo& client) override {
            world.refuse(client.id, "closed");
        }
    } game;
    Puppet puppet;
    LocalServer server(game);
    const LocalClient refused = server.join(puppet);

    EXPECT_EQ(refused.client().end_text(), "closed");
    expect_error<std::logic_error>([&] { static_cast<void>(refused.entity()); }, "refused");
}

TEST_F(Local, RunsTicksSecondsAndUntilACondition) {
    const Tick start = server.world().tick();
    server.run(3);
    server.run_seconds(2);
    EXPECT_EQ(server.world().tick(), start + 63);
    EXPECT_DOUBLE_EQ(server.now(), 2.1);

    EXPECT_TRUE(server.run_until([] { return true; }));
    EXPECT_FALSE(server.run_until([] { return false; }, 7));
    EXPECT_EQ(server.world().tick(), start + 70);
}

TEST_F(Local, ShowsEachFrame) {
    const LocalClient walker = server.join(ann);
    ann.controls.move = {1, 0};
    server.run(30);
    std::vector<float> path;
    std::vector<Drawn> drawn;
    server.on_frame([&] {
        walker.client().draw(drawn);
        path.push_back(drawn.at(0).pose.position.x);
    });
    server.run(10);

    EXPECT_EQ(path.size(), 40U);
    EXPECT_EQ(std::adjacent_find(path.begin(), path.end(), std::greater_equal()), path.end());
}

TEST_F(Local, AClientLeavesOrVanishesAndRejoins) {
    server.join(bob, {.id = 8}).leave();
    server.run(2);
    const LocalClient before = server.join(ann, {.id = 7});
    before.vanish();
    server.run_seconds(6);
    const LocalClient after = server.join(ann, {.id = 7});
    after.vanish();
    const LocalClient at_once = server.join(ann, {.id = 7});

    EXPECT_EQ(after.entity(), before.entity());
    EXPECT_EQ(at_once.entity(), before.entity());
    EXPECT_EQ(game.calls, (Calls{"join 8", "ready 8", "quit 8", "join 7", "ready 7", "disconnect 7",
                                 "resume 7", "disconnect 7", "resume 7"}));
}

TEST_F(Local, EachClientCanHaveALinkOfItsOwn) {
    const LocalClient near = server.join(ann);
    const LocalClient far = server.join(bob, {.link = LinkConditions{.round_trip_s = 0.4}});
    server.set_link({.round_trip_s = 0.1});
    server.run_seconds(5);
    EXPECT_NEAR(near.client().round_trip_s(), 0.1, 0.07);
    EXPECT_NEAR(far.client().round_trip_s(), 0.4, 0.07);

    far.set_link(std::nullopt);
    server.run_seconds(5);
    EXPECT_NEAR(far.client().round_trip_s(), 0.1, 0.07);
}

TEST_F(Local, ABottleneckSlowsALongEvent) {
    const LocalClient slow = server.join(ann, {.link = LinkConditions{.bytes_per_second = 4000}});
    server.join(bob);
    server.world().send(To::Everyone{}, 1, std::string(20'000, 'x'));
    server.run_seconds(3);
    EXPECT_EQ(bob.events.size(), 1U);
    EXPECT_EQ(ann.events.size(), 0U);

    EXPECT_TRUE(server.run_until([&] { return !ann.events.empty(); }, 900));
    EXPECT_GT(slow.bytes_sent_to(), 20'000U);
}

TEST_F(Local, ACutLinkCarriesNothingUntilItIsMended) {
    const LocalClient client = server.join(ann);
    client.cut_link();
    ASSERT_TRUE(client.client().send(1, "up"));
    server.run_seconds(2);
    EXPECT_TRUE(game.messages.empty());

    client.cut_link(false);
    server.run_seconds(1);
    EXPECT_EQ(game.messages, Calls{"up"});
    EXPECT_EQ(ann.link_changes, (std::vector{LinkChange::down, LinkChange::up}));
}

TEST(LocalServer, AStopLetsTheGameSaveAndTellsTheClients) {
    struct Saving : BareGame {
        bool on_stop(World&) override {
            calls.emplace_back("stop");
            return calls.size() == 5;
        }
    } game;
    Puppet puppet;
    LocalServer server(game, {.link = {.round_trip_s = 0.8}});
    const LocalClient client = server.join(puppet);
    server.stop();

    EXPECT_EQ(game.calls, (Calls{"join 1001", "ready 1001", "quit 1001", "stop", "stop"}));
    EXPECT_EQ(client.client().end_reason(), "server_stopping");
    expect_error<std::logic_error>([&] { server.join(puppet); }, "has stopped");
}

TEST(LocalServer, KeepsTheOperatorsNotices) {
    struct NeverSaved : BareGame {
        bool on_stop(World&) override { return false; }
    } game;
    LocalServer server(game);
    server.stop();

    EXPECT_EQ(server.notices(),
              Calls{"the game did not finish saving within server.stop_timeout_s"});
}

TEST_F(Local, AFrameLoopOfAnyRateLosesNoInput) {
    server.begin_join(ann);
    for (const double frames_per_second : {144.0, 60.0, 7.0}) {
        const auto play_for = [&](int seconds) {
            for (int frame = 0; frame < seconds * frames_per_second; ++frame) {
                server.advance(1 / frames_per_second);
            }
        };
        play_for(3);
        game.inputs.clear();
        const Tick start = server.world().tick();
        play_for(2);
        EXPECT_NEAR(static_cast<double>(server.world().tick() - start), 60, 1);
        EXPECT_EQ(game.inputs.size(), server.world().tick() - start);
    }
}

TEST_F(Local, ALongStallIsAPause) {
    const LocalClient client = server.join(ann);
    const Tick start = server.world().tick();
    server.advance(3600);
    EXPECT_EQ(server.world().tick(), start + 7);

    server.run(1);
    EXPECT_EQ(server.world().tick(), start + 8);
    EXPECT_EQ(client.client().phase(), Client::Phase::playing);
    EXPECT_TRUE(ann.link_changes.empty());
}

/// All that one client draws of another on the bad link.
std::vector<float> film(std::uint64_t seed) {
    BareGame game;
    Puppet viewer;
    Puppet walker;
    walker.before_input = [&](Client& client) {
        walker.controls.move = direction_of(static_cast<float>(client.input_number()) / 5);
    };
    LocalServer server(game, {.link = LinkConditions::bad(), .seed = seed});
    const LocalClient client = server.join(viewer);
    server.join(walker);
    std::vector<float> seen;
    std::vector<Drawn> drawn;
    server.on_frame([&] {
        client.client().draw(drawn);
        for (const Drawn& each : drawn) {
            seen.push_back(each.pose.position.x);
        }
    });
    server.run_seconds(3);
    return seen;
}

TEST(LocalServer, ASeedRepeatsItsRun) {
    EXPECT_EQ(film(1), film(1));
    EXPECT_NE(film(1), film(2));
}

std::ptrdiff_t entries_in(const std::filesystem::path& folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
}

TEST(LocalServer, OpensNoSocketOrFileAndStartsNoThread) {
    const TempFolder folder;
    const std::ptrdiff_t descriptors = entries_in("/proc/self/fd");
    const std::ptrdiff_t threads = entries_in("/proc/self/task");
    BareGame game;
    Puppet puppet;
    LocalServer server(game, {.settings = {"log.dir=" + folder.path().string()}});
    server.join(puppet);
    server.run(30);

    EXPECT_EQ(entries_in("/proc/self/fd"), descriptors);
    EXPECT_LE(entries_in("/proc/self/task"), threads);
    EXPECT_EQ(entries_in(folder.path()), 0);
}

TEST(LocalServer, ReadsAConfigAndWritesFilesIfAsked) {
    const TempFolder folder;
    const std::filesystem::path config = folder.write(
        "server.toml", "[server]\ntick_rate = 20\n[world]\nsize = 300\n[log]\ndir = 'out'\n");
    BareGame game;
    LocalServer server(game,
                       {.config = config, .settings = {"world.size=400"}, .writes_files = true});
    server.stop();

    EXPECT_EQ(server.world().settings().server.tick_rate, 20U);
    EXPECT_EQ(server.world().settings().world.size, 400);
    EXPECT_GT(entries_in(folder.path() / "out"), 0);
}

TEST_F(Local, BadArgumentsNameTheirCause) {
    expect_error([&] { LocalServer(game, {.settings = {"world.sise=1"}}); }, "world.sise");
    expect_error([&] { LocalServer(game, {.config = "absent.toml"}); }, "absent.toml");
    expect_error([&] { LocalServer(game, {.link = {.round_trip_s = 150}}); }, "round_trip_s");
    expect_error([&] { LocalServer(game, {.frames_per_tick = 0}); }, "frames_per_tick");
    expect_error([&] { server.set_link({.loss = 5}); }, "loss");
    expect_error([&] { server.join(ann, {.id = ~ClientId{0}}); }, "2^63");
    expect_error([&] { server.join(ann, {.name = std::string(65, 'x')}); }, "64 bytes");
    expect_error([&] { server.join(ann, {.user_data = std::string(257, 'x')}); }, "256 bytes");
    expect_error([&] { server.join(ann, {.link = LinkConditions{.jitter_s = NAN}}); }, "jitter_s");
    expect_error([&] { server.run(static_cast<Tick>(-1)); }, "negative");
    expect_error([&] { server.run_seconds(HUGE_VAL); }, "seconds");
    expect_error([&] { server.advance(-1); }, "elapsed_s");

    EXPECT_EQ(server.join(ann).id(), 1001U);
}

TEST_F(Local, RunsNeitherInsideACallbackNorAfterOneHasThrown) {
    server.on_frame([&] { server.run(1); });
    expect_error<std::logic_error>([&] { server.run(1); }, "inside a callback");

    server.on_frame({});
    expect_error<std::logic_error>([&] { server.advance(0.1); }, "has thrown");
}

}  // namespace
}  // namespace ambit::test
