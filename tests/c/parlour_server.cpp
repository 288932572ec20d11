// A game with one of each thing that a client can be told. A request's text says what to do.

#include <ambit/server/server.hpp>

namespace ambit::test {
namespace {

/// The input is a step, and the state counts the steps that were not zero.
bool parlour_rule(Motion& motion, const Blob& input, const Surroundings& around) {
    const Vec2 step = input.as<Vec2>().value_or(Vec2());
    motion.position = around.slide({motion.position, 0.5F}, step);
    if (step != Vec2()) {
        motion.state = Blob::of(motion.state.as<std::uint32_t>().value_or(0) + 1);
    }
    return true;
}

class Parlour final : public Game {
public:
    [[nodiscard]] GameRules rules() const override {
        const std::vector<Property> properties{
            {.name = "motto", .type = PropertyType::text},
            {.name = "purse", .audience = Audience::owner, .max_entries = 4}};
        return {.name = "parlour",
                .version = 3,
                .movement = parlour_rule,
                .kinds = {{.name = "raft", .deck = Box::around({}, 50)},
                          {.name = "guest", .properties = properties, .height = 1.5F},
                          {.name = "dart", .flight = Flight{.speed = 5, .range = 100}}},
                .constants = {{"fee", 2.5}},
                .has_height = true};
    }

    void on_start(World& world) override { world.add_wall(Wall::box({{12, 0}, {13, 40}})); }

    void on_ready(World& world, const ClientInfo& client) override {
        const EntityId guest = world.spawn_for(client.id, {.kind = "guest", .position = {10, 10}});
        world.set(guest, "motto", client.name + '/' + std::string(client.user_data.data()));
    }

    void on_message(World& world, ClientId client, std::uint32_t type,
                    std::string_view data) override {
        world.send(To::Viewers{*world.entity_of(client)}, type + 1, data);
    }

    void on_request(World& world, const Request& request) override {
        const EntityId guest = *world.entity_of(request.id.client);
        if (request.data == "earn") {
            world.set_entry(guest, "purse", "gold", world.entries(guest, "purse").size() + 5);
            world.set(guest, "motto", "rich");
        } else if (request.data == "spend") {
            world.erase_entry(guest, "purse", "gold");
        } else if (request.data == "board") {
            raft_ = world.spawn({.kind = "raft", .position = {10, 10}});
            world.attach(guest, raft_);
        } else if (request.data == "sink") {
            world.despawn(raft_);
        } else if (request.data == "kick") {
            world.kick(request.id.client, "good night");
        } else {
            return world.reject(request.id, "no such thing");
        }
        world.reply(request.id, 40, "done");
    }

private:
    EntityId raft_ = 0;
};

}  // namespace
}  // namespace ambit::test

int main(int argc, char** argv) {
    ambit::test::Parlour game;
    return ambit::run_server(game, argc, argv);
}
