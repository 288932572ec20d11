#include "server/island.hpp"

#include "server/inventory.hpp"
#include "server/refusal.hpp"

namespace island {
namespace {

constexpr std::size_t longest_chat_bytes = 200;

}  // namespace

void Island::add_settings(SettingTable& table) {
    table.set("world.map=" ISLAND_MAP);
    // Nothing here looks or shoots further than an arrow flies.
    table.set("cluster.reach_m=" + std::to_string(arrow_range));
    table.add("island.start", start_,
              "The name of the map's object in which players start. If empty, any camp.");
    table.add("island.monster_share", monster_share_,
              "Scales the number of monsters outside the dungeons.", {0, 10});
    saves_.add_settings(table);
}

GameRules Island::rules() const {
    GameRules rules = shared_rules();
    // An item is sent as an event only when it is loot.
    rules.recorded_events = {recorded_event<Item>(
        [](const Item& item) { return std::to_string(item.count()) + ' ' + item.name(); })};
    return rules;
}

void Island::on_start(World& world) {
    const Map& map = *world.map();
    scene_.camps = start_.empty() ? map.objects_of("camp") : std::vector{&map.object(start_)};
    if (scene_.camps.empty()) {
        throw std::invalid_argument("the map has no object of class camp");
    }
    scene_.dungeon = std::make_shared<const Map>(load_map(map.properties.text("dungeon")));
    world.share_map(scene_.dungeon);
}

void Island::on_fill(World& world, const Box& /*region*/) {
    scene_.things.merge(Level(world, outdoors, monster_share_).things);
}

void Island::on_join(World& /*world*/, const ClientInfo& client) {
    scene_.characters.load(client.id);
}

void Island::on_ready(World& world, const ClientInfo& client) {
    scene_.characters.spawn(world, scene_, client.id);
    ++scene_.totals["players"];
}

void Island::on_quit(World& world, const ClientInfo& client) {
    if (const std::optional<EntityId> player = world.entity_of(client.id)) {
        scene_.characters.save(world, *player, hero(*player).ashore);
        tell(world, party_of(world, *player), Verb::strike_off, note_from(*player));
    }
    scene_.characters.forget(client.id);
}

void Island::on_input(World& world, const Input& input) {
    if (!input.entity) {
        return;
    }
    const Controls controls = input.data.as<Controls>().value();
    if (controls.fire != 0 &&
        hero(*input.entity).bow.try_shoot(input.number, world.tick_seconds())) {
        world.launch(input, "arrow", controls.aim);
        ++scene_.totals["arrows shot"];
    }
}

void Island::on_impact(World& world, EntityId /*arrow*/, const Shot& shot) {
    world.record(shot, "arrow");
    for (const Hit& hit : shot.hits) {
        if (hit.alive) {
            tell(world, hit.entity, Verb::wound);
        }
    }
}

void Island::on_message(World& world, ClientId client, std::uint32_t type, std::string_view data) {
    const std::optional<Chat> chat = parse_message<Chat>(type, data);
    const std::optional<EntityId> player = world.entity_of(client);
    if (!chat || chat->text().size() > longest_chat_bytes || !player ||
        world.tick() < hero(*player).next_chat) {
        return;
    }
    hero(*player).next_chat = world.tick() + world.ticks_in(0.5);
    Chat said;
    said.set_text(chat->text());
    said.set_speaker(*player);
    world.send(To::Place{world.position_of(*player), world.space_of(*player), earshot}, said);
    ++scene_.totals["lines of chat"];
}

void Island::on_request(World& world, const Request& request) try {
    const std::optional<EntityId> player = world.entity_of(request.id.client);
    refuse_if(!player, "Your character is loading.");
    hero(*player).ask(world, scene_, *player, request);
} catch (const Refusal& refusal) {
    reject(world, request.id, refusal.what());
}

void Island::on_tell(World& world, EntityId entity, std::uint32_t type, std::string_view data) {
    const Note note = parse_message<Note>(data).value();
    const auto verb = static_cast<Verb>(type);
    const auto hear = [&](auto& thing) {
        if constexpr (requires { thing.hear(world, scene_, entity, verb, note); }) {
            thing.hear(world, scene_, entity, verb, note);
        }
    };
    try {
        std::visit(hear, scene_.things.at(entity));
    } catch (const Refusal& refusal) {
        reject(world, request_of(note), refusal.what());
    }
}

void Island::on_tick(World& world) {
    scene_.characters.tick(world, scene_);
    for (auto next = scene_.things.begin(); next != scene_.things.end();) {
        const EntityId entity = next->first;
        const auto tick = [&](auto& thing) {
            if constexpr (requires { thing.tick(world, scene_, entity); }) {
                thing.tick(world, scene_, entity);
            }
        };
        // What has been despawned, or has gone to another node, is forgotten here.
        if (world.is_local(entity)) {
            std::visit(tick, next->second);
            ++next;
        } else {
            next = scene_.things.erase(next);
        }
    }
}

std::string Island::on_pack(const World& /*world*/, const Traveller& traveller) {
    const auto thing = scene_.things.find(traveller.id);
    const bool is_thing = traveller.type == Traveller::Type::entity && thing != scene_.things.end();
    return is_thing ? pack(thing->second) : "";
}

void Island::on_arrive(World& world, const Arrival& arrival) {
    const auto [type, id] = arrival.traveller;
    if (type == Traveller::Type::client) {
        scene_.characters.adopt(id);
    } else if (!arrival.data.empty()) {
        scene_.things[id] = unpack(world.kind_of(id).name, arrival.data);
    }
}

void Island::on_depart(World& /*world*/, const Traveller& traveller) {
    if (traveller.type == Traveller::Type::client) {
        scene_.characters.forget(traveller.id);
    }
}

void Island::add_commands(CommandTable& commands) {
    const auto give = [](World& world, std::span<const std::string> words) -> std::string {
        const ClientInfo* client =
            words.size() == 2 ? world.find_client(std::stoull(words[0])) : nullptr;
        const std::optional<EntityId> player =
            client != nullptr ? world.entity_of(client->id) : std::nullopt;
        if (!player) {
            throw std::invalid_argument(
                "give takes a client that is playing on this server, and an item");
        }
        Item item;
        item.set_name(words[1]);
        item.set_count(1);
        try {
            Inventory(world, *player).add(item);
        } catch (const Refusal&) {
            throw std::invalid_argument("that inventory is full");
        }
        return "given";
    };
    commands.add("give", "CLIENT ITEM", "Put an item in a player's inventory", give);
}

void Island::on_drain(World& world, double seconds) {
    Chat warning;
    warning.set_text("The island closes in " + std::to_string(std::lround(seconds)) + " seconds.");
    world.send(To::Everyone{}, warning);
}

void Island::on_metrics(World& /*world*/, GameMetrics& metrics) {
    for (const auto& [what, count] : scene_.totals) {
        metrics.counter("island_events_total", "How many times each thing has happened.",
                        static_cast<double>(count), {{"what", std::string(what)}});
    }
}

void Island::reject(World& world, const RequestId& request, const char* why) {
    world.reject(request, why);
    ++scene_.totals["requests rejected"];
}

}  // namespace island
