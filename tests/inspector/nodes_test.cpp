// Questions about a folder that holds the runs of several nodes.

#include "server/inspector/inquiry.hpp"
#include "server/inspector/page/page_server.hpp"
#include "tests/inspector/cluster_run.hpp"
#include "tests/journal/run_checks.hpp"

#include <nlohmann/json.hpp>

#include <sstream>

namespace ambit::test {
namespace {

class Nodes : public testing::Test {
protected:
    using Json = nlohmann::json;
    using Fault = ClusterRun::Fault;
    using Asked = inspector::InquiryArguments;
    static constexpr Tick first = ClusterRun::first;

    /// It is about Ann, unless it is `verify`.
    std::string text(std::string_view command, Asked asked = {}) {
        asked.logdir = asked.logdir.empty() ? temp.path().string() : asked.logdir;
        if (command != "verify") {
            asked.who.client_id = "4711";
        }
        std::ostringstream out;
        passed = inspector::inquire(command, asked, {out});
        return out.str();
    }

    Json json(std::string_view command, Asked asked = {}) {
        asked.json = true;
        return Json::parse(text(command, asked));
    }

    static Json case_of(const Json& unseen, EntityId entity) {
        for (const Json& each : unseen["unseen"]) {
            if (each["entity"] == entity) {
                return each;
            }
        }
        return {};
    }

    TempFolder temp;
    bool passed = false;
};

TEST_F(Nodes, WhyAsksTheNodeThatHadTheObserver) {
    const ClusterRun runs(temp.path(), {});
    const Json before = json("why", {.tick = first + 60, .entity = ClusterRun::wolf});
    EXPECT_EQ(before["node"], Json({{"number", 1}, {"name", "west"}}));
    EXPECT_EQ(before["identity"]["ghost"], false);

    const Json after = json("why", {.tick = first + 69, .entity = ClusterRun::wolf});
    EXPECT_EQ(after["visible"], true) << "it was inherited, beyond the enter radius";
    EXPECT_EQ(after["identity"]["owner"]["number"], 1);
    EXPECT_EQ(after["earlier_change"]["tick"], first);
    EXPECT_TRUE(
        mentions(after["sentence"],
                 "It is a ghost on node 2 (\"middle\"), which had the observer, and belongs "
                 "to node 1 (\"west\"). It has been in the set since the observer came from "
                 "node 1 (\"west\") at tick 1000000068"));

    const Json left = json("why", {.time = "21:40:03", .entity = ClusterRun::wolf});
    EXPECT_EQ(left["tick"], first + 90);
    EXPECT_EQ(left["last_change"]["tick"], first + 73);
    EXPECT_FALSE(left.contains("arrival"));
    EXPECT_TRUE(mentions(text("why", {.entity = ClusterRun::runner}),
                         "was restored after the death of node 2 (\"middle\")"));
}

TEST_F(Nodes, WhyFindsAnEntityThatTheNodeHasNoGhostOf) {
    const ClusterRun runs(temp.path(), {});
    const Json why = json("why", {.tick = first, .entity = ClusterRun::boat});
    EXPECT_EQ(why["reason"], "no_such_entity");
    EXPECT_TRUE(mentions(why["sentence"], "It belongs to node 3 (\"east\"), 186.82 m from"));
}

TEST_F(Nodes, SaysWhereThePlayerWasWhenNoNodeHadThem) {
    const ClusterRun runs(temp.path(), {});
    const std::string refusal = refusal_of([&] { text("set", {.tick = first + 200}); });
    EXPECT_TRUE(mentions(refusal, "on node 2 (\"middle\") from tick 1000000068"));
    EXPECT_TRUE(mentions(refusal, "restored after node 2 died"));
}

TEST_F(Nodes, UnseenFollowsThePlayerAndNamesADeath) {
    const ClusterRun runs(temp.path(), {.has_subfolders = true});
    const Json unseen = json("unseen");
    ASSERT_EQ(unseen["stays"].size(), 3U);
    EXPECT_EQ(unseen["stays"][1]["node"]["name"], "middle");
    EXPECT_EQ(unseen["deaths"][0]["first_tick"], first + 145);
    EXPECT_EQ(unseen["deaths"][0]["last_tick"], first + 239);
    EXPECT_EQ(unseen["outage_seconds"], 3.2);
    EXPECT_EQ(unseen["count"], 1);
    EXPECT_EQ(case_of(unseen, ClusterRun::lurker)["spells"], 2) << "the handoff ends no spell";
    EXPECT_TRUE(mentions(text("unseen", {.time = "21:40"}),
                         "node 2 (\"middle\") had died, and node 1 (\"west\") restored"));
    EXPECT_FALSE(json("unseen", {.time = "21:40:00", .to = "21:40:04"}).contains("deaths"));
}

TEST_F(Nodes, UnseenFindsGhostsThatWereFrozenOrMissing) {
    for (const auto& [fault, cause] : {std::pair(Fault::frozen_ghost, "frozen_ghost"),
                                       std::pair(Fault::missing_ghost, "no_ghost")}) {
        const ClusterRun runs(temp.path() / cause, {fault});
        const Json found =
            case_of(json("unseen", {.logdir = temp.path() / cause}), ClusterRun::runner);
        EXPECT_EQ(found["cause"], cause);
        EXPECT_NEAR(found["seconds"].get<double>(), 1.25, 0.25);
    }
}

TEST_F(Nodes, ShotSaysWhoOwnedTheTarget) {
    const ClusterRun runs(temp.path(), {});
    EXPECT_TRUE(
        mentions(text("shot", {.shot = ClusterRun::shot}),
                 "judged on node 2 (\"middle\"), against a ghost: node 1 (\"west\") owned"));
    EXPECT_TRUE(mentions(refusal_of([&] { text("shot", {.shot = 1}); }), "no node has a shot 1"));
}

TEST_F(Nodes, TailMergesTheLogs) {
    const ClusterRun runs(temp.path(), {});
    const std::string all = text("tail", {.json = true, .lines = 0});
    EXPECT_EQ(text("tail", {.json = true, .lines = 1000}), all);
    std::string moves;
    std::istringstream lines(all);
    for (std::string line; std::getline(lines, line);) {
        if (const Json event = Json::parse(line); !event.contains("entity")) {
            moves += event["event"].get<std::string>() + event["node"].dump() + ' ';
        }
    }
    EXPECT_EQ(moves, "join1 quit1 handoff1 join2 handoff2 shot2 join1 handoff1 quit1 ");
    EXPECT_TRUE(mentions(text("stats"), "node       3 \"east\""));
}

TEST_F(Nodes, ReadsNodesThatWroteOnlyALog) {
    ClusterRun::Plan plan;
    plan.options.recording = false;
    const ClusterRun runs(temp.path(), plan);
    const Json set = json("set", {.tick = first + 69});
    EXPECT_EQ(set["node"]["number"], 2);
    EXPECT_EQ(set["entities"], Json({ClusterRun::wolf, ClusterRun::runner}));
    EXPECT_EQ(json("shot", {.shot = ClusterRun::shot})["node"]["name"], "middle");
    EXPECT_TRUE(mentions(text("verify"), "node 3 (\"east\") was left out of the checks across"));
}

TEST_F(Nodes, TakesTheLatestLifeOrTheOneAtATime) {
    const ClusterRun earlier(temp.path(), {.fault = Fault::two_owners, .life = 9});
    const ClusterRun later(temp.path(), {.life = 5, .delay = std::chrono::minutes(2)});
    Journal refused({.dir = temp.path(), .started = time_of(9000)});
    refused.close();
    EXPECT_EQ(json("verify")["across_nodes"]["nodes"][2]["run"], later.folder_of(3).string());
    EXPECT_TRUE(passed);
    text("verify", {.time = "21:40"});
    EXPECT_FALSE(passed);
    EXPECT_FALSE(json("verify", {.logdir = earlier.folder_of(1)}).contains("across_nodes"));
    EXPECT_TRUE(passed) << "one node's run is sound by itself";
}

TEST_F(Nodes, VerifyAllowsForAHandoffAStallADeathAndARestore) {
    const ClusterRun runs(temp.path(), {});
    const Json verified = json("verify");
    EXPECT_TRUE(passed) << verified;
    EXPECT_EQ(verified["ticks_recomputed"], 300 + 145 + 290);
    EXPECT_GT(verified["across_nodes"]["ghost_moves"], 300);
    EXPECT_TRUE(mentions(verified["unjudged"].dump(), "node 1's ghosts from node 2 were over a"));
    EXPECT_EQ(json("verify", {.who = {.client_id = "4711"}})["ok"], true);
    EXPECT_TRUE(mentions(refusal_of([&] { text("verify", {.who = {5}}); }), "no node's recording"));
}

TEST_F(Nodes, VerifyFindsTwoOwners) {
    const ClusterRun runs(temp.path(), {Fault::two_owners});
    EXPECT_EQ(json("verify")["failures"],
              Json({"Tick 1000000068: entity 10000000001 has two owners, node 1 (\"west\") and "
                    "node 2 (\"middle\")."}));
    EXPECT_FALSE(passed);
}

TEST_F(Nodes, VerifyLetsAPausedNodeHoldWhatItHasLostButNotMoveIt) {
    const ClusterRun runs(temp.path(), {Fault::paused_owner});
    const std::string failures = json("verify")["failures"].dump();
    EXPECT_TRUE(mentions(failures, "entity 10000000001 has two owners"));
    EXPECT_FALSE(mentions(failures, "entity 20000000001"));
}

TEST_F(Nodes, VerifyFindsAGhostWhereItsOwnerNeverWas) {
    const ClusterRun runs(temp.path(), {Fault::invented_ghost});
    const Json failures = json("verify")["failures"];
    ASSERT_EQ(failures.size(), 1U);
    EXPECT_TRUE(mentions(failures[0],
                         "Tick 1000000050: node 2 (\"middle\") has the ghost of entity "
                         "10000000003 at (96, 29.8, 0)"));

    std::filesystem::remove_all(runs.folder_of(1));
    EXPECT_TRUE(mentions(text("verify"), "node 2's ghosts from node 1 could not be checked"));
    EXPECT_TRUE(passed);
}

TEST_F(Nodes, VerifyNamesTheNodeWhoseRunIsDamaged) {
    const ClusterRun runs(temp.path(), {});
    const std::filesystem::path file = runs.folder_of(3) / "recording-00000001.ambit";
    std::string bytes = read_file(file);
    bytes.replace(bytes.size() / 2, 200, 200, 'x');
    write_file(file, bytes);
    const Json verified = json("verify");
    EXPECT_EQ(verified["across_nodes"]["nodes"][2]["ok"], false);
    for (const Json& failure : verified["failures"]) {
        EXPECT_TRUE(mentions(failure, "On node 3 (\"east\"): "));
    }
}

TEST_F(Nodes, ThePageReachesEachNodeAndNothingElse) {
    const ClusterRun runs(temp.path() / "logs", {.has_subfolders = true});
    const ClusterRun outside(temp.path(), {});
    inspector::PageServer page(temp.path() / "logs");
    const auto get = [&](const std::string& target) { return Json::parse(page.get(target).body); };
    const Json nodes = get("/api/run")["nodes"];
    ASSERT_EQ(nodes.size(), 3U);
    EXPECT_EQ(nodes[1]["run"], "middle/run-20261225T214000Z");
    const Json cluster =
        get("/api/frame?tick=1000000080&run=middle/run-20261225T214000Z")["cluster"];
    EXPECT_EQ(cluster["owner"], Json({2, 1, 1, 2, 3}));
    EXPECT_EQ(cluster["regions"][2]["bounds"], Json({200, 0, 300, 100}));
    EXPECT_EQ(get("/api/frame?tick=1000000031&run=east/run-20261225T214000Z")["tick"], first + 40);
    EXPECT_EQ(get("/api/run?run=../run-20261225T214000Z")["state"], "missing");
}

}  // namespace
}  // namespace ambit::test
