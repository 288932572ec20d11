#include "server/island.hpp"
#include "bots/adventurer.hpp"
#include "tests/support/cluster_rig.hpp"

#include <gtest/gtest.h>

#include <ranges>

// The island example on several nodes. Its own tests cover a lone server.

namespace island {
namespace {

using Node = test::ClusterRig::Node;

struct Visitor final : Player {
    Blob input(Client& /*client*/) override {
        const Blob result = Blob::of(controls);
        controls.fire = 0;
        return result;
    }

    void on_event(Client& /*client*/, const Event& event) override {
        heard.push_back(event.as<Chat>().value().text());
    }

    [[nodiscard]] Client& client() const { return member->client(); }
    [[nodiscard]] EntityId id() const { return client().own()->entity; }
    [[nodiscard]] const Replica& self() const { return *client().find(id()); }
    [[nodiscard]] std::size_t items() const { return self().entries("inventory").size(); }
    [[nodiscard]] double party() const { return self().get("party").number; }
    [[nodiscard]] SpaceId space() const { return client().own()->space; }

    test::ClusterRig::Member* member = nullptr;
    Controls controls;
    std::vector<std::string> heard;
    /// To its last request: "ok", or else the rejection.
    std::optional<std::string> answer;
};

Use use_of(EntityId thing) {
    Use use;
    use.set_entity(thing);
    return use;
}

JoinParty join_with(const Visitor& member) {
    JoinParty join;
    join.set_player(member.id());
    return join;
}

/// Node `near` owns the quay, where players start, and node `far` owns other parts of the island.
class ClusterIsland : public testing::Test {
protected:
    explicit ClusterIsland(const std::string& monster_share = "0")
        : rig({.make_game = [this] { return std::make_unique<Island>(saves); },
               .settings = {"island.start=quay", "island.monster_share=" + monster_share},
               .frames_per_tick = 1}) {
        rig.add_nodes(2);
        rig.run_seconds(1);
        near = rig.owner_of(nearest("gate"));
        far = &other_than(near);
    }

    Node& other_than(const Node* node) { return *rig.up().at(rig.up()[0] == node ? 1 : 0); }
    World& world_of(EntityId entity) { return rig.owner_of(entity)->world(); }
    Vec2 place_of(EntityId entity) { return world_of(entity).position_of(entity); }

    /// The entity of this kind that is nearest to the quay, on any node.
    EntityId nearest(const char* kind) { return all(kind).at(0); }

    std::vector<EntityId> all(const char* kind) {
        std::multimap<float, EntityId> by_distance;
        for (Node* node : rig.up()) {
            const World& world = node->world();
            const Vec2 quay = world.map()->object("quay").centre;
            for (const EntityId each : world.find_near({quay, 1000}, outdoors, {.kinds = {kind}})) {
                if (world.is_local(each)) {
                    by_distance.emplace(distance(world.position_of(each), quay), each);
                }
            }
        }
        const auto entities = std::views::values(by_distance);
        return {entities.begin(), entities.end()};
    }

    /// The visitor can reach no other node, so it stays on this one wherever it stands, until
    /// `let_all_move`. All that is around it may then be ghosts.
    Visitor& join_at(const Node& node, std::optional<ClientId> id = {}) {
        auto player = std::make_unique<Visitor>();
        Visitor& visitor = *player;
        visitor.member = &rig.add_bot(std::move(player), node, id);
        visitor.member->loses = [own = node.address.port](auto port) { return port != own; };
        rig.settle();
        rig.run(10);
        return visitor;
    }

    void let_all_move() {
        for (test::ClusterRig::Member& member : rig.members) {
            member.loses = nullptr;
        }
    }

    void go_to(const Visitor& visitor, EntityId thing, Vec2 offset) {
        world_of(visitor.id()).teleport(visitor.id(), place_of(thing) + offset);
        rig.run(10);
    }

    template <ProtobufMessage Message>
    static void send(Visitor& visitor, const Message& message) {
        visitor.answer.reset();
        visitor.client().request(message, [&visitor](const Reply& reply) {
            visitor.answer = reply.ok() ? "ok" : std::string(reply.error);
        });
    }

    std::string await(const Visitor& visitor) {
        rig.run_until([&] { return visitor.answer.has_value(); }, 15);
        return visitor.answer.value();
    }

    template <ProtobufMessage Message>
    std::string ask(Visitor& visitor, const Message& message) {
        send(visitor, message);
        return await(visitor);
    }

    static void give(Node& node, const Visitor& visitor) {
        const std::string client = std::to_string(visitor.member->id);
        node.console->run(std::vector<std::string>{"give", client, "ruby"});
    }

    /// Afterwards, no node has any state that it was not handed.
    void restart_each_node() {
        let_all_move();
        for (Node* node : rig.up()) {
            node->core->begin_stop();
            ASSERT_TRUE(rig.run_until([&] { return !node->is_up(); }, 20));
            ASSERT_EQ(node->failure, "");
            rig.add_nodes(1);
        }
        rig.run_seconds(1);
    }

    MemorySaves saves;
    test::ClusterRig rig;
    Node* near = nullptr;
    Node* far = nullptr;
};

TEST_F(ClusterIsland, AChestGivesItsItemOnceWhicheverNodesAsk) {
    const EntityId chest = nearest("chest");
    Node& owner = *rig.owner_of(chest);
    Node& other = other_than(&owner);
    Visitor& ann = join_at(other);
    Visitor& bob = join_at(owner);
    Visitor& laden = join_at(other);
    go_to(ann, chest, {1.2F, 0});
    go_to(bob, chest, {0, -1.2F});
    go_to(laden, chest, {});
    for (std::uint32_t slot = 0; slot < inventory_slots; ++slot) {
        give(other, laden);
    }
    EXPECT_EQ(ask(laden, use_of(chest)), "Your inventory is full.");
    rig.run(3);

    send(ann, use_of(chest));
    rig.run(1);
    send(bob, use_of(chest));
    EXPECT_EQ((std::set{await(ann), await(bob)}),
              (std::set<std::string>{"ok", "The chest is empty."}));
    EXPECT_EQ(ann.items() + bob.items(), 1U);

    rig.run_seconds(5);
    const std::size_t before = ann.items();
    EXPECT_EQ(ask(ann, use_of(chest)), "ok");
    EXPECT_EQ(ann.items(), before + 1);
    restart_each_node();
    EXPECT_EQ(ask(ann, use_of(chest)), "ok") << "It has filled again";
}

TEST_F(ClusterIsland, ADoorOpensAndShutsAsAGhostAndAfterARestart) {
    const EntityId door = nearest("door");
    Visitor& ann = join_at(other_than(rig.owner_of(door)));
    const auto is_shut = [&] {
        rig.run(3);
        return ann.client().walls().overlaps({place_of(door), 0});
    };
    go_to(ann, door, {1, 0});
    EXPECT_TRUE(is_shut());
    EXPECT_EQ(ask(ann, use_of(door)), "ok");
    EXPECT_FALSE(is_shut());
    EXPECT_EQ(ask(ann, use_of(door)), "Someone is in the doorway.");
    go_to(ann, door, {4, 0});
    EXPECT_EQ(ask(ann, use_of(door)), "ok");

    restart_each_node();
    EXPECT_TRUE(is_shut());
    EXPECT_EQ(ask(ann, use_of(door)), "ok");
    EXPECT_FALSE(is_shut());
}

TEST_F(ClusterIsland, ABoatSeatsFourFromAnyNodesAndItsHelmWaitsForTheHandoff) {
    const EntityId boat = nearest("boat");
    const Vec2 mooring = place_of(boat);
    std::vector<Visitor*> crew;
    for (Node* node : {far, far, far, near, near}) {
        crew.push_back(&join_at(*node));
        go_to(*crew.back(), nearest("jetty"), {static_cast<float>(crew.size()) - 3, 0});
    }
    for (Visitor* visitor : crew) {
        send(*visitor, use_of(boat));
    }
    EXPECT_EQ(std::erase_if(crew, [&](Visitor* each) { return await(*each) != "ok"; }), 1U);
    Visitor& ann = *crew[0];
    ASSERT_NE(rig.owner_of(ann.id()), rig.owner_of(boat));

    Steer helm;
    helm.set_on(true);
    send(ann, helm);
    rig.run(10);
    let_all_move();
    ASSERT_EQ(await(ann), "ok");
    ann.controls.move = {1, 0};
    rig.run(6);
    ann.controls.move = {};
    restart_each_node();
    EXPECT_NE(place_of(boat), mooring);
    EXPECT_EQ(ann.client().own()->vehicle, boat);

    for (Visitor* visitor : crew) {
        EXPECT_EQ(ask(*visitor, use_of(nearest("jetty"))), "ok");
    }
    EXPECT_EQ(place_of(boat), mooring);
}

TEST_F(ClusterIsland, APartyOfFourFromTwoNodesSharesOneDungeon) {
    const EntityId gate = nearest("gate");
    Visitor& ann = join_at(*near);
    std::vector party{&join_at(*far), &join_at(*far), &join_at(*near), &join_at(*near)};
    for (Visitor* visitor : party) {
        EXPECT_NE(visitor->party(), ann.party());
        send(*visitor, join_with(ann));
    }
    EXPECT_EQ(std::erase_if(party, [&](Visitor* each) { return await(*each) != "ok"; }), 1U);
    party.push_back(&ann);
    const Vec2 ashore = place_of(party[0]->id());
    ASSERT_EQ(rig.owner_of(party[0]->id()), far);

    for (Visitor* visitor : party) {
        send(*visitor, use_of(gate));
    }
    rig.run(10);
    const SpaceId dungeon = ann.space();
    ASSERT_NE(dungeon, outdoors);
    restart_each_node();
    rig.run_seconds(Party::patience_s);

    const Search exits{.kinds = {"exit"}};
    const auto exit = world_of(ann.id()).find_nearest({{}, 1000}, dungeon, exits).value();
    for (Visitor* visitor : party) {
        EXPECT_EQ(visitor->party(), ann.party());
        EXPECT_EQ(visitor->space(), dungeon);
        EXPECT_EQ(ask(*visitor, use_of(exit)), "ok");
    }
    rig.run(5);
    EXPECT_EQ(place_of(party[0]->id()), ashore);
    EXPECT_EQ(rig.owner_of(exit), nullptr);
}

TEST_F(ClusterIsland, ADungeonDoesNotCloseOnAPlayerWhoIsComingFromAnotherNode) {
    const EntityId gate = nearest("gate");
    Visitor& ann = join_at(*near);
    Visitor& bob = join_at(*far);
    const EntityId body = bob.id();
    ASSERT_EQ(ask(bob, join_with(ann)), "ok");
    for (Tick head_start = 0; head_start < 6; ++head_start) {
        ASSERT_EQ(ask(ann, use_of(gate)), "ok");
        send(bob, use_of(gate));
        rig.run(head_start);
        near->world().teleport(ann.id(), place_of(gate), outdoors);
        ASSERT_EQ(await(bob), "ok");
        rig.run_seconds(0.5);
        ASSERT_EQ(bob.id(), body) << head_start;
        const SpaceId dungeon = bob.space();
        ASSERT_TRUE(near->world().is_open(dungeon)) << head_start;

        far->world().teleport(body, place_of(gate) + Vec2{2, 0}, outdoors);
        rig.run(10);
        ASSERT_FALSE(near->world().is_open(dungeon)) << head_start;
    }
}

TEST_F(ClusterIsland, PlayersGoOnWhenACrashUndoesTheirDungeonOrTheirJoining) {
    Visitor& bob = join_at(*far);
    Visitor& eve = join_at(*far);
    give(*far, bob);
    const EntityId lost_body = bob.id();
    const double party = bob.party();
    ASSERT_EQ(rig.owner_of(static_cast<EntityId>(party)), near);
    const auto saved = [&] { return near->core->cluster_figures()->checkpoint_bytes; };
    ASSERT_TRUE(rig.run_until([&, before = saved()] { return saved() != before; }, 2));
    ASSERT_EQ(ask(eve, join_with(bob)), "ok");
    ASSERT_EQ(ask(bob, use_of(nearest("gate"))), "ok");

    near->kill();
    rig.run_seconds(Party::patience_s + 1);

    EXPECT_NE(bob.id(), lost_body);
    EXPECT_EQ(bob.items(), 1U);
    EXPECT_NE(eve.party(), party);
    EXPECT_EQ(ask(eve, use_of(nearest("gate"))), "ok");
}

TEST_F(ClusterIsland, AHeroKeepsItsLimitsAndItsItemsAndIsWarnedOnlyByTheLastNode) {
    Visitor& ann = join_at(*far, 7);
    Visitor& bob = join_at(*near);
    EXPECT_THROW(give(*near, ann), std::invalid_argument);
    give(*far, ann);
    let_all_move();
    Chat chat;
    chat.set_text("Ahoy");
    ann.controls.aim = 3;
    for (int tick = 0; tick < 90; ++tick) {
        ann.controls.fire = 1;
        ASSERT_TRUE(ann.client().send(chat));
        rig.run(1);
    }
    rig.run(5);
    ASSERT_EQ(rig.owner_of(ann.id()), near);
    const auto arrows = [](const Node* node) {
        return static_cast<const Island&>(*node->game).totals().at("arrows shot");
    };
    EXPECT_EQ(arrows(far) + arrows(near), 5U);
    EXPECT_EQ(std::exchange(bob.heard, {}).size(), 6U);
    give(*near, ann);

    const std::vector<std::string> drain{"drain", "60"};
    near->console->run(drain);
    ASSERT_TRUE(rig.run_until([&] { return !near->is_up(); }, 20));
    EXPECT_TRUE(bob.heard.empty());
    far->console->run(drain);
    rig.run(10);
    EXPECT_EQ(bob.heard, std::vector<std::string>{"The island closes in 60 seconds."});
    far->core->begin_stop();
    ASSERT_TRUE(rig.run_until([&] { return !far->is_up(); }, 20));
    EXPECT_EQ(saves.load(7).get().value().inventory_size(), 2);
}

/// A hundredth of the monsters, so that a player meets one at a time.
struct QuietClusterIsland : ClusterIsland {
    QuietClusterIsland() : ClusterIsland("0.01") {}
};

TEST_F(QuietClusterIsland, AMonsterBitesAGhostIsShotAsOneAndComesBackAfterARestart) {
    const std::size_t monsters = all("monster").size();
    const EntityId monster = nearest("monster");
    Visitor& ann = join_at(other_than(rig.owner_of(monster)));
    const Vec2 quay = place_of(ann.id());
    go_to(ann, monster, {-4, 0});
    rig.run_seconds(1.5);
    EXPECT_EQ(ann.client().find(monster)->get("target").entity(), ann.id());
    EXPECT_LT(ann.self().get("health").number, full_health);

    for (int arrow = 0; arrow < 2; ++arrow) {
        ASSERT_NE(rig.owner_of(monster), nullptr);
        ASSERT_NE(rig.owner_of(monster), rig.owner_of(ann.id()));
        ann.controls.fire = 1;
        rig.run_seconds(0.7);
    }
    EXPECT_EQ(rig.owner_of(monster), nullptr);
    const double killed_by = rig.now();

    world_of(ann.id()).teleport(ann.id(), quay);
    restart_each_node();
    EXPECT_EQ(all("monster").size(), monsters - 1);
    rig.run_seconds(killed_by + 20 - rig.now());
    EXPECT_EQ(all("monster").size(), monsters);
}

TEST(ClusterIslandBots, SeeNothingWrongWhileANodeRestarts) {
    MemorySaves saves;
    test::ClusterRig rig({.make_game = [&] { return std::make_unique<Island>(saves); },
                          .settings = {"island.monster_share=0.1"},
                          .link = {.round_trip_s = 0.1},
                          .referee = true});
    rig.client_game = bot_game();
    rig.add_nodes(3);
    for (std::uint64_t seed = 0; seed < 16; ++seed) {
        rig.add_bot(rig.client_game.make_bot(seed), rig.nodes[seed % 3]);
    }
    rig.run_seconds(8);
    rig.nodes[0].core->begin_stop();
    ASSERT_TRUE(rig.run_until([&] { return !rig.nodes[0].is_up(); }, 20));
    rig.add_nodes(1);
    rig.run_seconds(10);

    const sim::Findings& found = rig.referee.findings;
    EXPECT_EQ(found.examples, std::vector<std::string>());
    EXPECT_GT(found.npc_pairs_judged, 10'000U);
    for (const test::ClusterRig::Member& member : rig.members) {
        EXPECT_EQ(member.client().phase(), Client::Phase::playing);
        EXPECT_EQ(member.bot->resumes(), 0U);
    }
    Totals totals;
    for (const Node& node : rig.nodes) {
        EXPECT_EQ(node.failure, "");
        for (const auto& [what, count] : static_cast<const Island&>(*node.game).totals()) {
            totals[what] += count;
        }
    }
    EXPECT_GT(totals["dungeons left"], 3U);
    EXPECT_EQ(totals["players reloaded"], 0U);
}

}  // namespace
}  // namespace island
