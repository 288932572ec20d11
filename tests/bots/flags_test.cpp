#include "tests/e2e/programs.hpp"
#include "tests/net/sockets.hpp"

namespace ambit::test {
namespace {

/// Two lone servers with one key, and a third whose ports are closed.
class SeveralServers : public testing::Test {
protected:
    void expect_bots_at_both(const Arguments& flags) {
        Simulator simulator(first, Arguments{"--server", down_url + "," + second.url, "--bots=12",
                                             "--duration=0", "--no-referee"} +
                                       flags);
        ASSERT_EQ(simulator.wait(), 0) << simulator.err();
        EXPECT_EQ(simulator.report()["connected"], 12);
        for (Server* server : {&first, &second}) {
            server->stop();
            EXPECT_GE(server->report()["peak_clients"], 4);
        }
    }

    KeyFile key;
    Server first{{key.setting(), "auth.guests=true"}};
    Server second{{key.setting(), "auth.guests=true"}};
    /// Bound, but not listening.
    Socket down{SOCK_STREAM};
    std::string down_url = "http://" + loopback(down.port()).to_string();
    Arguments key_flags{"--key-file", key.path, "--address",
                        first.udp.to_string() + "," + second.udp.to_string()};
};

TEST_F(SeveralServers, ShareGuests) {
    expect_bots_at_both({});
}

TEST_F(SeveralServers, ShareBotsWithTokensOverUdp) {
    expect_bots_at_both(key_flags);
}

TEST_F(SeveralServers, ShareBotsWithTokensOverWebSockets) {
    expect_bots_at_both(key_flags + Arguments{"--transport=websocket"});
}

TEST(TheDamageCheck, PassesUnlessAHitIsMiscounted) {
    const Server server({"world.size=20", "arena.health=1000000", "arena.friendly_fire=true"});
    const Arguments flags{"--bots=12", "--duration=1", "--scenario=combat", "--hit-damage=25"};
    Simulator honest(server, flags);
    ASSERT_EQ(honest.wait(), 0) << honest.err();
    EXPECT_GT(honest.report()["damage"]["hits"], 0);

    Simulator planted(server, flags + Arguments{"--plant=miscount"});
    EXPECT_EQ(planted.wait(), 1);
    EXPECT_EQ(planted.report()["damage"]["wrong"], 1);
    EXPECT_TRUE(contains(planted.err(), "hits of 25 each")) << planted.err();
}

}  // namespace
}  // namespace ambit::test
