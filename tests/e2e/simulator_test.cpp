#include "client_sim/bots/run/junk.hpp"
#include "tests/e2e/programs.hpp"

namespace ambit::test {
namespace {

void expect_clean(Simulator& simulator, int bots) {
    ASSERT_EQ(simulator.wait(), 0) << simulator.err();
    const Json report = simulator.report();
    EXPECT_EQ(report["connected"], bots);
    EXPECT_GT(report["pairs_judged"], 0);
    for (const char* fault : {"dropped", "ghosts", "missing"}) {
        EXPECT_EQ(report[fault], 0) << fault;
    }
}

TEST(Programs, BotsPassTheRefereeOverEitherTransport) {
    for (const char* transport : {"udp", "websocket"}) {
        Server server({"world.size=100"});
        Simulator simulator(server, {"--bots=020", "--duration=2", "--transport", transport});
        expect_clean(simulator, 20);
        EXPECT_TRUE(contains(simulator.out(), "20 connected, 0 dropped")) << simulator.out();
        EXPECT_TRUE(eventually([&] { return server.clients() == 0; }));
        server.stop();
        const Json report = server.report();
        EXPECT_EQ(report["peak_clients"], 20);
        EXPECT_EQ(report["disconnects"], Json({{"left", 20}}));
        EXPECT_LE(report["largest_datagram"], 1200);
        server.expect_verified();
    }
}

TEST(Programs, ABottleneckShowsInTheReport) {
    Server server({});
    Simulator simulator(server, {"--bots=2", "--duration=0.5", "--no-referee", "--rtt=40",
                                 "--bandwidth=64", "--queue=1000"});
    ASSERT_EQ(simulator.wait(), 0) << simulator.err();
    const Json report = simulator.report();
    EXPECT_GT(report["join_s"]["p50"], 0);
    EXPECT_GT(report["round_trip_ms"]["p50"], 40);
    EXPECT_TRUE(contains(simulator.out(), "round trip")) << simulator.out();

    Simulator mistaken(server, {"--queue=100"});
    EXPECT_EQ(mistaken.wait(), 2);
    EXPECT_TRUE(contains(mistaken.err(), "--bandwidth")) << mistaken.err();
}

TEST(Programs, RoamingBotsResumeOverEitherTransport) {
    for (const char* transport : {"udp", "websocket"}) {
        Server server({"world.size=30"});
        Simulator simulator(server,
                            {"--bots=8", "--duration=2.1", "--roam=2", "--transport", transport});
        expect_clean(simulator, 8);
        const Json report = simulator.report();
        EXPECT_GE(report["reconnects"], 8);
        EXPECT_GT(report["resume_s"]["p50"], 0);
        EXPECT_GT(report["longest_outage_ms"], 0);
    }
}

/// Runs until the server has done this many ticks with the bots, however slow the machine.
Json report_with_planted(const char* fault, const char* world) {
    Server server({world, "arena.damage=false"});
    Simulator simulator(server, {"--bots=20", "--duration=500", "--plant", fault});
    const auto ticks = [&] {
        return Json::parse(http(server.admin.port, "GET /healthz").body).value("ticks", 0);
    };
    EXPECT_TRUE(eventually([&] { return server.clients() == 20; }));
    EXPECT_TRUE(eventually([&, end = ticks() + 100] { return ticks() > end; }));
    simulator.signal(SIGINT);
    EXPECT_EQ(simulator.wait(), 1);
    EXPECT_TRUE(contains(simulator.err(), "failed: tick ")) << simulator.err();
    return simulator.report();
}

TEST(Programs, APlantedGhostFailsTheRun) {
    const Json report = report_with_planted("ghost", "world.size=400");
    EXPECT_GT(report["ghosts"], 0);
    EXPECT_EQ(report["missing"], 0);
}

TEST(Programs, APlantedOmissionFailsTheRun) {
    const Json report = report_with_planted("omission", "world.size=30");
    EXPECT_GT(report["missing"], 0);
    EXPECT_EQ(report["ghosts"], 0);
}

TEST(Programs, BotsWhoseServerStopsFailTheRunWithItsReason) {
    Server server({});
    Simulator simulator(server, {"--bots=3", "--duration=500"});
    ASSERT_TRUE(eventually([&] { return server.clients() == 3; }));
    server.stop();
    EXPECT_EQ(simulator.wait(), 1);
    EXPECT_EQ(simulator.report()["drops"], Json({{"server_stopping", 3}}));
}

TEST(Programs, JunkIsRefusedForEachOfItsFaultsAndHarmsNoBot) {
    const KeyFile key;
    for (const bool mints : {false, true}) {
        Server server({"world.size=50", key.setting(), "auth.guests=true"});
        Simulator simulator(server, Arguments{"--bots=10", "--duration=500", "--junk=1000"} +
                                        (mints ? key.flags(server.udp) : Arguments{}));
        for (const std::string cause : {"malformed", "forged", "replayed", "no_connection",
                                        "token_expired", "token_spent", "token_unreadable"}) {
            EXPECT_TRUE(eventually([&] {
                return contains(http(server.admin.port, "GET /metrics").body, '"' + cause + '"');
            })) << cause;
        }
        EXPECT_TRUE(eventually([&] {
            return Json::parse(http(server.admin.port, "GET /healthz").body).value("ticks", 0) > 45;
        }));
        simulator.signal(SIGINT);
        expect_clean(simulator, 10);
        EXPECT_GT(simulator.report()["junk"]["sent"], 0);
        EXPECT_EQ(simulator.report()["junk"]["answered"], 0);
        EXPECT_TRUE(eventually([&] { return server.clients() == 0; }));
        server.stop();
        EXPECT_EQ(server.report()["disconnects"], Json({{"left", 10}}));
    }
}

// With no socket, so that nothing could leave the machine even if this failed.
TEST(Junk, KeepsToItsRateAndToLoopback) {
    sim::Junk junk(1000, {}, 1'800'000'000);
    const std::vector<std::uint8_t> request(1086);
    for (const Endpoint& elsewhere :
         {Endpoint{false, {192, 0, 2, 1}, 7}, Endpoint{false, {}, 7}, Endpoint{true, {127}, 7}}) {
        EXPECT_THROW(junk.overhear(0, request, elsewhere), std::invalid_argument);
    }
    const Endpoint here{false, {127, 0, 0, 1}, 7};
    for (const auto& datagram : {request, {0x13, 0, 0}, {0x15, 0, 0}}) {
        junk.overhear(0, datagram, here);
    }
    int made = 0;
    const auto count = [&](std::size_t, sim::Junk::Bytes, const Endpoint& to) {
        made += to == here ? 1 : 0;
    };
    for (int step = 0; step <= 64; ++step) {
        junk.make(step / 64.0, count);
    }
    EXPECT_EQ(made, 1000);
    junk.make(3600, count);
    EXPECT_EQ(made, 1100);
}

}  // namespace
}  // namespace ambit::test
