#pragma once

#include <ambit/rules/arena.hpp>
#include <ambit/world/game.hpp>

namespace ambit::test {

/// A game that does nothing of its own accord, so that a test can work the world by hand. Its one
/// kind, "thing", has a property of each type and audience, and moves as in the stock game.
class BareGame : public Game {
public:
    /// Where the next player spawns.
    Vec2 start{250, 250};
    /// "join 1001", "ready 1001" and so on.
    std::vector<std::string> calls;
    std::vector<std::string> messages;
    std::vector<Input> inputs;

    [[nodiscard]] GameRules rules() const override {
        GameRules rules = arena::rules();
        rules.name = "bare";
        rules.kinds = {{.name = "thing",
                        .properties = {{.name = "health"},
                                       {.name = "charge", .precision = 0.25},
                                       {"lit", PropertyType::flag},
                                       {"label", PropertyType::text},
                                       {"orders", PropertyType::bytes, Audience::group},
                                       {"secret", PropertyType::number, Audience::owner}},
                        .hitboxes = {Hitbox::circle("body", arena::body_radius)}}};
        return rules;
    }

    void on_join(World& world, const ClientInfo& client) override {
        note("join", client);
        world.accept(client.id);
    }
    void on_ready(World& world, const ClientInfo& client) override {
        note("ready", client);
        world.spawn_for(client.id, {"thing", start});
    }
    void on_disconnect(World&, const ClientInfo& client) override { note("disconnect", client); }
    void on_resume(World&, const ClientInfo& client) override { note("resume", client); }
    void on_quit(World&, const ClientInfo& client) override { note("quit", client); }
    void on_input(World&, const Input& input) override { inputs.push_back(input); }
    void on_message(World&, ClientId, std::uint32_t, std::string_view data) override {
        messages.emplace_back(data);
    }

private:
    void note(const std::string& call, const ClientInfo& client) {
        calls.push_back(call + ' ' + std::to_string(client.id));
    }
};

}  // namespace ambit::test
