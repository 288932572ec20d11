#include "tests/cluster/fair.hpp"

#include <ambit/settings/setting_table.hpp>

#include <fmt/format.h>

#include <utility>

namespace ambit::test {
namespace {

enum Type : std::uint32_t { own_event = 1, announcement, call, spark, gift, question };

constexpr float speed = 8;

bool move_by_input(Motion& motion, const Blob& input, const Surroundings& around) {
    const Vec2 way = normalised(input.as<Vec2>().value_or(Vec2()));
    motion.position = around.slide({motion.position, 0.5F}, way * (speed * around.tick_seconds));
    return true;
}

bool chance(World& world, float per_second) {
    return world.random(0, 1) < per_second * world.tick_seconds();
}

/// Goes straight on, and turns at the edge of its space.
void drift(World& world, EntityId entity) {
    const Motion motion = world.motion_of(entity);
    const Vec2 to = motion.position + direction_of(motion.heading) * (speed * world.tick_seconds());
    const bool fits = world.map(world.space_of(entity))->bounds.contains(to);
    world.move(entity,
               fits ? Pose{to, motion.heading} : Pose{motion.position, world.random(-3, 3)});
}

}  // namespace

GameRules fair_rules() {
    const std::vector<Hitbox> body{Hitbox::circle("body", 0.5F)};
    return {
        .name = "fair",
        .movement = move_by_input,
        .top_speed = 2 * speed,
        .kinds = {{.name = "player",
                   .properties = {{.name = "purse", .audience = Audience::owner},
                                  {.name = "plan", .audience = Audience::group},
                                  {.name = "bag", .audience = Audience::owner, .max_entries = 8}},
                   .hitboxes = body},
                  {.name = "drifter",
                   .properties = {{.name = "gifts"}, {.name = "notes", .max_entries = 4}},
                   .hitboxes = body},
                  {.name = "boat", .deck = Box{{-3, -2}, {3, 2}}},
                  {.name = "door", .properties = {{.name = "open", .type = PropertyType::flag}}},
                  {.name = "gate", .properties = {{.name = "tent"}}},
                  {.name = "herald"},
                  {.name = "tower"},
                  {.name = "hat"},
                  {.name = "flag"},
                  {.name = "spark"}},
        .runs_in_a_cluster = true};
}

void Fair::add_settings(SettingTable& table) {
    table.set("world.size=200");
    table.set("interest.enter_radius=25");
}

EntityId Fair::add(World& world, const Spawn& spawn) {
    const EntityId entity = world.spawn(spawn);
    actors_[entity];
    audit_.fixtures.insert(entity);
    return entity;
}

void Fair::on_fill(World& world, const Box& /*region*/) {
    ++audit_.fills;
    audit_.fixtures.clear();
    const auto add_many = [&](int count, const char* kind, const EntityRules& rules = {}) {
        EntityId last = 0;
        while (count-- != 0) {
            last = add(world, {kind, world.spawn_place(1), world.random(-3, 3), rules});
        }
        return last;
    };
    add_many(30, "drifter");
    add_many(6, "door");
    add_many(1, "herald", {.always_for = Audience::everyone});
    add_many(2, "tower", {.range = Radii{110, 120}});
    for (int boat = 0; boat < 4; ++boat) {
        const EntityId carrier = add_many(1, "boat");
        world.attach(add_many(1, "hat"), carrier, {{1, 1}});
        add_many(1, "hat", {.parent = add_many(1, "drifter")});
    }
    for (int gate = 0; gate < 3; ++gate) {
        const SpaceId tent = world.open_space(tent_map_);
        world.set(add_many(1, "gate"), "tent", tent);
        add(world, {"drifter", {15, 15}, 1, {.space = tent}});
        add(world, {"door", {20, 20}, 0, {.space = tent}});
    }
}

void Fair::on_ready(World& world, const ClientInfo& client) {
    const auto party = static_cast<GroupId>(client.id / 3);
    const EntityId player = world.spawn_for(
        client.id,
        {"player", world.spawn_place(1), 0, {.group = party, .always_for = Audience::group}});
    actors_[player];
    world.set_groups(client.id, {party});
    guests_[client.id].has_camera = client.id % 4 == 0 ? 1 : 0;
    if (client.id % 4 == 0) {
        world.set_views(
            client.id,
            {{.follows = player, .radii = {20, 23}, .shape = ViewShape::box, .aspect = 2}});
    }
    // It stays where it is planted, and its owner always sees it.
    world.spawn({"flag",
                 world.spawn_place(1),
                 0,
                 {.owner = client.observer, .always_for = Audience::owner}});
}

void Fair::on_quit(World& world, const ClientInfo& client) {
    actors_.erase(world.entity_of(client.id).value_or(0));
    guests_.erase(client.id);
}

void Fair::on_resume(World& /*world*/, const ClientInfo& client) {
    guests_.at(client.id).input = 0;
}

void Fair::on_input(World& /*world*/, const Input& input) {
    const Tick last = std::exchange(guests_.at(input.client).input, input.number);
    if (last != 0 &&
        (input.number <= last || (input.number != last + 1 && !audit_.may_skip_inputs))) {
        audit_.fail(
            fmt::format("client {}'s input {} came after {}", input.client, input.number, last));
    }
}

void Fair::on_message(World& /*world*/, ClientId client, std::uint32_t /*type*/,
                      std::string_view data) {
    const std::uint64_t number = from_bytes<std::uint64_t>(data).value_or(0);
    const std::uint64_t last = std::exchange(guests_.at(client).messages, number);
    if (number <= last || (number != last + 1 && !audit_.has_crashed)) {
        audit_.fail(fmt::format("client {}'s message {} came after {}", client, number, last));
    }
    ++audit_.client_messages;
}

/// Some entity, on whichever node, answers.
void Fair::on_request(World& world, const Request& request) {
    const auto index = static_cast<std::size_t>(world.random(0, 40));
    world.tell(*std::next(audit_.fixtures.begin(), static_cast<std::ptrdiff_t>(index)), question,
               bytes_of(request.id));
}

void Fair::on_tell(World& world, EntityId entity, std::uint32_t type, std::string_view data) {
    if (type == question) {
        world.reply(from_bytes<RequestId>(data).value_or(RequestId()));
        return;
    }
    const std::size_t number = from_bytes<std::size_t>(data).value_or(SIZE_MAX);
    if (number >= audit_.deliveries.size() || ++audit_.deliveries[number] > 1) {
        audit_.fail(fmt::format("message {} was delivered twice", number));
    }
    if (world.kind_of(entity).name == "drifter" && !audit_.is_still) {
        world.set(entity, "gifts", world.get(entity, "gifts").number + 1);
    }
}

void Fair::on_tick(World& world) {
    for (auto& [entity, actor] : actors_) {
        if (!world.is_local(entity)) {
            audit_.fail(fmt::format("entity {} has gone without a word", entity));
            continue;
        }
        Audit::Turn& last = audit_.turns[entity];
        if (last.game != this && last.game != nullptr && last.tick >= world.tick()) {
            audit_.fail(fmt::format("entity {} has two owners in tick {}", entity, world.tick()));
        } else if (last.game != nullptr && last.steps != actor.steps) {
            audit_.fail(fmt::format("entity {} is at step {}, and was at {}", entity, actor.steps,
                                    last.steps));
        }
        last = {this, world.tick(), ++actor.steps};
        if (!audit_.is_still) {
            take_turn(world, entity, actor);
        }
    }
    for (auto& [client, guest] : guests_) {
        if (!audit_.is_still && chance(world, 10)) {
            world.send(To::Client{client}, own_event, bytes_of(++guest.events));
        }
    }
}

void Fair::take_turn(World& world, EntityId entity, Actor& actor) {
    const std::string& kind = world.kind_of(entity).name;
    if (kind == "drifter") {
        play_drifter(world, entity, actor);
    } else if (kind == "player") {
        play_player(world, entity);
    } else if (kind == "boat" && !world.driver_of(entity)) {
        drift(world, entity);
    } else if (kind == "herald") {
        drift(world, entity);
        world.send(To::Everyone{}, announcement, bytes_of(++actor.calls));
    } else if (kind == "door" && chance(world, 0.5F)) {
        if (actor.wall != 0) {
            world.remove_wall(std::exchange(actor.wall, 0));
        } else {
            Wall wall = Wall::box(Box::around(world.position_of(entity), 0.2F));
            wall.space = world.space_of(entity);
            actor.wall = world.add_wall(wall, entity);
        }
        world.set(entity, "open", actor.wall == 0);
    }
}

void Fair::play_drifter(World& world, EntityId entity, Actor& actor) {
    drift(world, entity);
    if (chance(world, 6)) {
        world.send(To::Viewers{entity}, call, bytes_of(++actor.calls));
    }
    if (const auto key = static_cast<int>(world.random(0, 4)); chance(world, 2)) {
        if (!world.erase_entry(entity, "notes", key)) {
            world.set_entry(entity, "notes", key, actor.steps);
        }
    }
    if (chance(world, 0.5F)) {
        const auto index = static_cast<std::ptrdiff_t>(world.random(0, 40));
        world.tell(*std::next(audit_.fixtures.begin(), index), gift,
                   bytes_of(audit_.deliveries.size()));
        audit_.deliveries.push_back(0);
    }
    if (chance(world, 0.2F)) {
        const EntityId brief =
            world.spawn({"spark", world.position_of(entity), 0, {.space = world.space_of(entity)}});
        world.send(To::Viewers{brief}, spark, {});
        world.despawn(brief);
    }
}

void Fair::play_player(World& world, EntityId entity) {
    const ClientId client = world.controller_of(entity).value();
    if (chance(world, 2)) {
        world.set(entity, "purse", world.get(entity, "purse").number + 1);
        world.set(entity, "plan", world.tick());
        world.set_entry(entity, "bag", static_cast<int>(world.random(0, 8)), world.tick());
    }
    if (!chance(world, 0.4F)) {
        return;
    }
    const Circle near{world.position_of(entity), 20};
    const SpaceId space = world.space_of(entity);
    const std::optional<EntityId> boat = world.carrier_of(entity);
    if (boat && world.is_local(*boat) && !world.driver_of(*boat)) {
        world.steer(client, boat);
    } else if (boat) {
        world.detach(entity);
    } else if (const auto found = world.find_nearest(near, space, {.kinds = {"boat"}})) {
        world.attach(entity, *found, {});
        ++audit_.boardings;
    } else if (const auto gate = world.find_nearest(near, space, {.kinds = {"gate"}})) {
        if (const auto tent = static_cast<SpaceId>(world.get(*gate, "tent").number);
            world.is_open(tent)) {
            world.teleport(entity, {10, 10}, tent);
        }
    } else if (chance(world, 8)) {
        world.teleport(entity, world.spawn_place(1), 0);
    }
}

std::string Fair::on_pack(const World& /*world*/, const Traveller& traveller) {
    if (traveller.type == Traveller::Type::client) {
        return std::string(bytes_of(guests_.at(traveller.id)));
    }
    const auto actor = actors_.find(traveller.id);
    const bool acts = traveller.type == Traveller::Type::entity && actor != actors_.end();
    return acts ? std::string(bytes_of(actor->second)) : "";
}

void Fair::on_arrive(World& /*world*/, const Arrival& arrival) {
    const auto [type, id] = arrival.traveller;
    if (type == Traveller::Type::client) {
        guests_[id] = from_bytes<Guest>(arrival.data).value_or(Guest());
    } else if (type == Traveller::Type::space) {
        ++audit_.spaces_moved;
    } else if (const auto actor = from_bytes<Actor>(arrival.data)) {
        if (!actors_.emplace(id, *actor).second) {
            audit_.fail(fmt::format("entity {} has arrived twice", id));
        }
        if (arrival.is_restored) {
            audit_.turns[id].steps = actor->steps;
        }
    }
}

void Fair::on_depart(World& /*world*/, const Traveller& traveller) {
    if (traveller.type == Traveller::Type::client) {
        guests_.erase(traveller.id);
    } else if (traveller.type == Traveller::Type::entity) {
        actors_.erase(traveller.id);
    }
}

Blob Fairgoer::input(Client& client) {
    if (audit_.is_still) {
        return Blob::of(Vec2());
    }
    way_ = way_ == Vec2() || dice_.chance(0.01F) ? dice_.direction() : way_;
    if (dice_.chance(0.3F) && client.send(0, bytes_of(sent_ + 1))) {
        ++sent_;
    }
    if (dice_.chance(0.02F)) {
        client.request(0, {}, [&audit = audit_](const Reply& reply) {
            audit.replies += reply.ok() ? 1 : 0;
            if (!reply.ok() && !audit.has_crashed) {
                audit.fail("a request failed: " + std::string(reply.error));
            }
        });
    }
    return Blob::of(way_);
}

void Fairgoer::on_enter(Client& /*client*/, const Replica& entity) {
    calls_.erase(entity.id());
}

void Fairgoer::on_leave(Client& client, const Replica& entity, bool destroyed) {
    const bool is_own = entity.id() == client.info().observer;
    const bool lasts = audit_.fixtures.contains(entity.id()) || entity.kind().name == "player";
    if ((is_own || (destroyed && lasts)) && !audit_.has_crashed) {
        audit_.fail(fmt::format("client {} lost the {} {}", client.info().client_id,
                                entity.kind().name, entity.id()));
    }
}

void Fairgoer::expect_next(const Client& client, const char* what, std::uint64_t& last,
                           std::uint64_t number) {
    if (last != 0 && number != last + 1 && !audit_.has_crashed) {
        audit_.fail(fmt::format("client {} had {} {} after {}", client.info().client_id, what,
                                number, last));
    }
    last = number;
    ++audit_.events;
}

void Fairgoer::on_event(Client& client, const Event& event) {
    const std::uint64_t number = from_bytes<std::uint64_t>(event.data).value_or(0);
    if (event.entity && client.find(*event.entity) == nullptr) {
        audit_.fail(fmt::format("client {} had an event about {}, which it lacks",
                                client.info().client_id, *event.entity));
    }
    if (event.type == own_event) {
        expect_next(client, "its own event", own_events_, number);
    } else if (event.type == announcement) {
        expect_next(client, "announcement", announcements_, number);
    } else if (event.type == call) {
        // The server's set may have lost it and had it again, before the client was told.
        std::uint64_t& last = calls_[event.entity.value_or(0)];
        if (number <= std::exchange(last, number) && !audit_.has_crashed) {
            audit_.fail(fmt::format("client {} had call {} of {} twice", client.info().client_id,
                                    number, event.entity.value_or(0)));
        }
    }
}

void Fairgoer::on_link(Client& client, LinkChange change) {
    if (change == LinkChange::resumed && !audit_.has_crashed) {
        audit_.fail(fmt::format("client {} had to resume", client.info().client_id));
    }
}

}  // namespace ambit::test
