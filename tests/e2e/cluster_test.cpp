#include "tests/e2e/programs.hpp"
#include "tests/support/broker.hpp"

#include <map>

namespace ambit::test {
namespace {

/// A broker, and the nodes `a`, `b` and `c` of a world so small that its borders are busy.
class ThreeNodes {
public:
    ThreeNodes() {
        for (const char* name : {"a", "b", "c"}) {
            start(name);
        }
    }

    [[nodiscard]] Arguments settings(const std::string& name) const {
        return {"cluster.nats=" + broker_.url(),
                "cluster.node=" + name,
                key_.setting(),
                "auth.guests=true",
                "world.size=80",
                "server.threads=1",
                "log.dir=" + (logs_.path() / name).string()};
    }

    void start(const std::string& name) {
        nodes_.erase(name);
        nodes_.try_emplace(name, settings(name)).first->second.word_after("joined");
    }

    Server& operator[](const std::string& name) { return nodes_.at(name); }

    /// Runs bots, which join each node in turn, until they are stopped.
    [[nodiscard]] Simulator bots(int count) {
        return {nodes_.at("a"),
                {"--server", nodes_.at("b").url, "--server", nodes_.at("c").url,
                 "--bots=" + std::to_string(count), "--duration=120"}};
    }

    [[nodiscard]] bool all_have_players(int total) const {
        return eventually([&] {
            int sum = 0;
            for (const auto& [name, node] : nodes_) {
                const int clients = node.clients();
                sum += clients > 0 ? clients : -total;
            }
            return sum == total;
        });
    }

    void expect_verified() const {
        Child verify("ambit-inspect", {"verify", logs_.path()});
        EXPECT_EQ(verify.wait(), 0) << verify.out() << verify.err();
    }

private:
    Broker broker_;
    KeyFile key_;
    TempFolder logs_;
    std::map<std::string, Server> nodes_;
};

/// The referee judges what the bots see, so they must be given some time to see it.
Json report_after_a_while(Simulator& bots) {
    std::this_thread::sleep_for(std::chrono::seconds(2));
    bots.signal(SIGTERM);
    EXPECT_EQ(bots.wait(), 0) << bots.out() << bots.err();
    return bots.report();
}

TEST(Cluster, BotsCrossThreeNodesAndARestartDropsNobody) {
    ThreeNodes nodes;
    Simulator bots = nodes.bots(30);
    ASSERT_TRUE(nodes.all_have_players(30)) << bots.err();
    nodes["b"].stop();
    nodes.start("b");
    ASSERT_TRUE(nodes.all_have_players(30)) << bots.err();

    const Json report = report_after_a_while(bots);
    EXPECT_EQ(report["connected"], 30);
    EXPECT_GT(report["handoffs"], 0);
    EXPECT_GT(report["pairs_judged"], 0);
    for (const char* fault : {"dropped", "reconnects", "ghosts", "missing"}) {
        EXPECT_EQ(report[fault], 0) << fault;
    }
    for (const char* name : {"a", "b", "c"}) {
        nodes[name].stop();
    }
    nodes.expect_verified();
}

TEST(Cluster, AKilledNodesPlayersRejoinAsTheirOwnEntities) {
    ThreeNodes nodes;
    Simulator bots = nodes.bots(30);
    ASSERT_TRUE(nodes.all_have_players(30)) << bots.err();
    // By then, each player is in a checkpoint.
    std::this_thread::sleep_for(std::chrono::seconds(2));
    nodes["b"].signal(SIGKILL);
    ASSERT_TRUE(eventually([&] { return nodes["a"].clients() + nodes["c"].clients() == 30; }));

    const Json report = report_after_a_while(bots);
    EXPECT_EQ(report["dropped"], 0);
    EXPECT_GT(report["reconnects"], 0);
    EXPECT_LT(report["reconnects"], 30);
    EXPECT_EQ(report["resumed_to_own_entity"], report["reconnects"]);
}

TEST(Cluster, ANodeWithAnotherMapOrKeyIsRefused) {
    const Broker broker;
    const KeyFile key;
    const KeyFile other_key;
    const Arguments common{"cluster.nats=" + broker.url(), key.setting()};
    Server first(common + Arguments{"cluster.node=a"});
    first.word_after("joined");
    for (const auto& [setting, reason] : std::map<std::string, std::string>{
             {"world.map=" AMBIT_SOURCE_DIR "/config/maps/arena.tmj", "another map"},
             {other_key.setting(), "another key"}}) {
        Child stranger("ambit-server",
                       server_arguments(common + Arguments{"cluster.node=b", setting}) +
                           Arguments{"--duration=30"});
        EXPECT_NE(stranger.wait(), 0);
        EXPECT_TRUE(contains(stranger.err(), reason)) << stranger.err();
    }
    first.stop();
}

}  // namespace
}  // namespace ambit::test
