#pragma once

#include "server/island.hpp"

#include <gtest/gtest.h>
#include <ambit/server/local_server.hpp>

#include <deque>

namespace island {

/// A player whom a test plays.
struct Tester final : Player {
    Blob input(Client& client) override {
        if (controls.fire != 0) {
            client.launch("arrow", controls.aim);
        }
        const Blob result = Blob::of(controls);
        controls.fire = 0;
        return result;
    }

    void on_event(Client& /*client*/, const Event& event) override {
        if (const std::optional<Chat> chat = event.as<Chat>()) {
            heard.push_back(*chat);
        }
    }

    [[nodiscard]] Client& client() const { return link->client(); }
    [[nodiscard]] EntityId id() const { return link->entity(); }

    /// What the client has of an entity's inventory, such as "0: 3 coin, 7: 1 ruby".
    [[nodiscard]] std::string inventory_of(const Tester& owner) const {
        std::string text;
        for (const auto& [slot, value] : client().find(owner.id())->entries("inventory")) {
            const Item item = value.as<Item>().value();
            text += (text.empty() ? "" : ", ") + std::to_string(slot.number) + ": " +
                    std::to_string(item.count()) + ' ' + item.name();
        }
        return text;
    }

    std::optional<LocalClient> link;
    Controls controls;
    std::vector<Chat> heard;
};

/// The real game and maps on a `LocalServer`. Players start on the quay, within reach of a boat and
/// a gate. The island has no monsters unless a test asks for them.
class IslandTest : public testing::Test {
protected:
    explicit IslandTest(const std::string& monster_share = "0")
        : server(game, {.settings = {"island.start=quay", "island.monster_share=" + monster_share},
                        .frames_per_tick = 1}) {}

    Tester& join(std::optional<ClientId> id = {}) {
        Tester& tester = testers.emplace_back();
        tester.link = server.join(tester, {.id = id});
        EXPECT_TRUE(server.run_until([&] { return tester.client().own() != nullptr; }));
        return tester;
    }

    /// Makes a request and waits. Returns "ok", or else the rejection.
    template <ProtobufMessage Message>
    std::string ask(Tester& tester, const Message& message) {
        std::optional<std::string> result;
        tester.client().request(message, [&](const Reply& reply) {
            result = reply.ok() ? "ok" : std::string(reply.error);
        });
        server.run_until([&] { return result.has_value(); }, 1000);
        return result.value();
    }

    std::string use(Tester& tester, EntityId thing) {
        Use request;
        request.set_entity(thing);
        return ask(tester, request);
    }

    std::string use(Tester& tester, const char* kind) { return use(tester, nearest(tester, kind)); }

    EntityId nearest(const Tester& tester, const char* kind) {
        const Circle around{world.position_of(tester.id()), 1000};
        return world.find_nearest(around, world.space_of(tester.id()), {.kinds = {kind}}).value();
    }

    /// Teleports the player to the nearest entity of a kind, and returns that entity.
    EntityId go_to(const Tester& tester, const char* kind, Vec2 offset = {}) {
        const EntityId thing = nearest(tester, kind);
        world.teleport(tester.id(), world.position_of(thing) + offset);
        return thing;
    }

    void give(const Tester& tester, std::uint32_t slot, const char* name, std::uint32_t count) {
        Item item;
        item.set_name(name);
        item.set_count(count);
        world.set_entry(tester.id(), "inventory", slot, item);
    }

    MemorySaves saves;
    Island game{saves};
    std::deque<Tester> testers;
    LocalServer server;
    World& world = server.world();
};

}  // namespace island
