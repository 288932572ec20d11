#pragma once

#include "tests/support/bare_game.hpp"
#include "tests/support/cluster_rig.hpp"
#include "tests/support/puppet.hpp"

namespace ambit::test {

/// A `BareGame` that may run in a cluster.
class BareNode final : public BareGame {
public:
    [[nodiscard]] GameRules rules() const override {
        GameRules rules = BareGame::rules();
        rules.kinds[0].properties.push_back({"friend", PropertyType::entity});
        rules.runs_in_a_cluster = true;
        return rules;
    }
    void on_start(World& world) override { world.share_map(room); }
    void on_tell(World&, EntityId, std::uint32_t, std::string_view data) override {
        messages.emplace_back(data);
    }
    bool on_stop(World&) override {
        calls.emplace_back("stop");
        return true;
    }

    std::shared_ptr<const Map> room =
        std::make_shared<Map>(Map{.name = "room", .bounds = {{0, 0}, {20, 20}}});
};

/// Two nodes, to be worked by hand. The first has the world's west, up to x = 250.
struct Stand : ClusterRig {
    explicit Stand(std::vector<std::string> settings = {}, const LinkConditions& conditions = {})
        : ClusterRig(
              {[] { return std::make_unique<BareNode>(); }, std::move(settings), conditions}) {
        add_nodes(2);
        run_seconds(1.5);
    }

    Node& west() { return nodes[0]; }
    Node& east() { return nodes[1]; }
    static BareNode& game_of(Node& node) { return static_cast<BareNode&>(*node.game); }
    static Puppet& puppet_of(const Member& member) {
        return static_cast<Puppet&>(member.bot->player());
    }

    /// Joins at the node that has that place.
    Member& join(Vec2 place) {
        Node& node = place.x < 250 ? west() : east();
        game_of(node).start = place;
        Member& member = add_bot(std::make_unique<Puppet>(), node);
        settle();
        run_seconds(0.5);
        return member;
    }
};

}  // namespace ambit::test
