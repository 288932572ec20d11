#include "tests/simulation/simulation.hpp"

// What only clients with every feature can be sent.

namespace ambit::test {
namespace {

constexpr std::uint32_t bag_size = 400;

}  // namespace

void SimulatedGame::add_settings(SettingTable& table) {
    table.add("simulation.rich", is_rich, "Whether things have collections and references.");
    table.add("simulation.height", has_height, "Whether the world has height.");
}

GameRules SimulatedGame::rules() const {
    GameRules rules = BareGame::rules();
    if (is_rich) {
        Kind& thing = rules.kinds[0];
        thing.deck = Box::around({}, 4);
        thing.properties.insert(
            thing.properties.end(),
            {{"friend", PropertyType::entity},
             {.name = "bag", .max_entries = bag_size},
             {"stash", PropertyType::text, Audience::group, 1, 64, 4},
             {.name = "friends", .type = PropertyType::entity, .max_entries = 4}});
    }
    if (has_height) {
        const Kind player = arena::rules_with_height().kinds[0];
        rules.has_height = rules.kinds[0].tumbles = true;
        rules.kinds[0].hitboxes3 = player.hitboxes3;
        rules.kinds[0].postures = player.postures;
    }
    return rules;
}

void Simulation::change_entries() {
    // A few holders get most of the changes, so that one change often overtakes another.
    const Client& client = any_guest().actor.client();
    const EntityId holder = client.own() != nullptr && dice_.chance(0.3F)
                                ? client.own()->entity
                                : things_[dice_.below(dice_.chance(0.7F) ? 5 : things_.size())];
    const std::uint32_t choice = dice_.below(100);
    const std::uint32_t key = dice_.below(4);
    if (choice < 2) {
        const bool fills = choice == 0;
        for (std::uint32_t each = 0; each < bag_size; ++each) {
            fills ? world_.set_entry(holder, "bag", each, dice_.below(3))
                  : (void)world_.erase_entry(holder, "bag", each);
        }
    } else if (choice < 30) {
        world_.set_entry(holder, "bag", key, dice_.below(3));
    } else if (choice < 50) {
        world_.erase_entry(holder, dice_.chance(0.5F) ? "bag" : "friends", key);
    } else if (choice < 70) {
        world_.set_entry(holder, "stash", std::to_string(key), std::string(dice_.below(65), 'a'));
    } else if (choice < 85) {
        world_.set_entry(holder, "friends", key, any_thing());
    } else {
        world_.set(holder, "friend", any_thing());
    }
}

void Simulation::change_a_rider() {
    if (!dice_.chance(0.15F)) {
        return;
    }
    const Actor& actor = any_guest().actor;
    const bool is_player = actor.client().own() != nullptr && dice_.chance(0.4F);
    const EntityId rider = is_player ? actor.entity() : any_thing();
    const EntityId carrier = any_thing();
    // As with any parent, a thing's carrier has the lower id.
    if (dice_.chance(0.3F) || (!is_player && carrier >= rider)) {
        world_.detach(rider);
    } else {
        world_.attach(rider, carrier, {dice_.point(4), dice_.between(-3, 3)});
        if (is_player && dice_.chance(0.5F)) {
            world_.steer(actor.member.id, carrier);
        }
    }
    if (!is_player) {
        ledger_.things[rider].parent = 0;
    }
    note_jumps();
}

void Simulation::change_an_instance() {
    if (!dice_.chance(0.03F)) {
        return;
    }
    if (instances_.size() < 2 + dice_.below(4)) {
        if (cave_ == nullptr) {
            Map map{.name = "cave", .bounds = {{0, 0}, {120, 120}}};
            map.walls.resize(1 + dice_.below(200));
            std::ranges::generate(map.walls,
                                  [&] { return Wall::box(Box::around(anywhere(), 0.5F)); });
            cave_ = std::make_shared<const Map>(std::move(map));
        }
        ledger_.map_walls[instances_.emplace_back(world_.open_space(cave_))] = cave_->walls.size();
        return;
    }
    const SpaceId space = instances_.front();
    instances_.erase(instances_.begin());
    for (const ClientId client : world_.clients_in(space)) {
        world_.teleport(world_.entity_of(client).value(), anywhere(), 0);
    }
    note_jumps();
    for (EntityId& thing : things_) {
        if (world_.space_of(thing) == space) {
            despawn(std::exchange(thing, spawn(anywhere())));
        }
    }
    std::erase_if(ledger_.walls, [&](const auto& wall) { return wall.second == space; });
    world_.close_space(space);
}

void Simulation::change_heights() {
    for (const EntityId thing : things_) {
        // Some fly on and tumble in every tick, and some only now and then.
        if (thing % 4 == 0 || dice_.chance(0.02F)) {
            const Motion motion = world_.motion_of(thing);
            const float climb = thing % 4 == 0 ? 0.05F : dice_.between(-3, 3);
            world_.move3(thing, {motion.position, motion.z + climb},
                         {motion.heading, dice_.between(-1.5F, 1.5F), motion.roll + climb});
        }
    }
    world_.set_posture(any_thing(), dice_.chance(0.5F) ? "crouched" : "");
    if (dice_.chance(0.1F)) {
        world_.set_rise(any_thing(), dice_.between(-5, 5));
        any_guest().actor.puppet.buttons = dice_.below(4);
    }
}

}  // namespace ambit::test
