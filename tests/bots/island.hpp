#pragma once

#include "tests/bots/spaces.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/stage.hpp"

#include <gtest/gtest.h>

namespace ambit::test {

struct IslandGame : BareGame {
    [[nodiscard]] GameRules rules() const override {
        GameRules rules = BareGame::rules();
        std::vector<Property>& properties = rules.kinds[0].properties;
        properties.push_back({.name = "target", .type = PropertyType::entity});
        properties.push_back({.name = "pets", .type = PropertyType::entity, .max_entries = 4});
        properties.push_back({.name = "badges", .max_entries = 50});
        properties.push_back({.name = "bag", .audience = Audience::owner, .max_entries = 50});
        rules.kinds.push_back({.name = "monster"});
        rules.kinds.push_back({.name = "boat", .deck = Box{{-8, -8}, {8, 8}}});
        return rules;
    }
};

/// Ghosts, missing entities and wrong properties.
using Faults = std::array<std::uint64_t, 3>;

/// A refereed game with views of its own, monsters, boats and collections.
struct Island : Stage<IslandGame> {
    explicit Island(std::vector<std::string> settings = {}, const LinkConditions& link = {})
        : Stage({.settings = std::move(settings), .link = link, .referee = true}) {
        client_game.views_of = [this](const Client& bot) { return views[bot.info().client_id]; };
        client_game.npc_kinds = {"monster"};
    }

    /// Tells both the server and the referee. The view follows the actor, unless it is placed.
    void give_view(const Actor& actor, View view) {
        if (!view.follows && view.position == Vec2()) {
            view.follows = actor.entity();
        }
        views[actor.member.id].push_back(view);
        world().set_views(actor.member.id, views[actor.member.id]);
    }

    /// Has the actor walk in straight lines of a second or two.
    void set_wandering(const Actor& actor) {
        actor.puppet.before_input = [this, &puppet = actor.puppet](Client&) {
            puppet.controls.move = dice.chance(0.02F) ? dice.direction() : puppet.controls.move;
        };
    }

    static void lose_leaves(const Actor& actor) {
        actor.wiretap().on_incoming = [](wire::ServerPacket& packet) { packet.clear_leaves(); };
    }

    Faults faults_after(Tick ticks) {
        run(ticks);
        const sim::Findings& found = referee.findings;
        return {found.ghosts, found.missing, found.wrong_properties};
    }

    std::map<ClientId, std::vector<View>> views;
    Dice dice{1};
};

inline const View camera{.radii = {16, 18}, .shape = ViewShape::box, .aspect = 0.5F};
inline const View torch{.radii = {25, 27}, .shape = ViewShape::cone, .facing = {0, 3}};

}  // namespace ambit::test
