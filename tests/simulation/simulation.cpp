#include "tests/simulation/simulation.hpp"

#include <sstream>

namespace ambit::test {
namespace {

RigOptions choose_options(Dice& dice, Workers* workers, std::optional<sim::LinkConditions> link) {
    const sim::LinkConditions drawn{dice.between(0, 0.5F), dice.between(0, 0.08F),
                                    dice.between(0, 0.25F), dice.between(0, 0.2F)};
    return {.settings = {"world.size=120", "interest.enter_radius=30",
                         dice.chance(0.3F) ? "interest.max_visible=8" : "interest.max_visible=999",
                         dice.chance(0.3F) ? "interest.line_of_sight=true"
                                           : "interest.line_of_sight=false",
                         dice.chance(0.3F) ? "replication.bytes_per_second=8000"
                                           : "replication.bytes_per_second=32000"},
            .link = link.value_or(drawn),
            .workers = workers,
            .steps_per_tick = 2,
            .seed = dice.below(1 << 30)};
}

}  // namespace

Simulation::Simulation(std::uint64_t seed, Workers* workers,
                       std::optional<sim::LinkConditions> link)
    : dice_(seed), stage_(choose_options(dice_, workers, link)) {
    stage_.game.start = {60, 60};
    for (std::uint32_t count = 20 + dice_.below(100); count != 0; --count) {
        things_.push_back(world_.spawn({"thing", anywhere()}));
    }
    // Workers take clients in runs, so it needs many to give each worker some.
    for (std::uint32_t count = workers != nullptr ? 100 : 2 + dice_.below(6); count != 0; --count) {
        admit(std::nullopt);
    }
    stage_.settle();
}

void Simulation::admit(std::optional<ClientId> id) {
    const Actor& actor = actors_.emplace_back(stage_.invite(id));
    const auto is_dark = [this, client = actor.member.id] {
        return stage_.now() < dark_until_[client];
    };
    actor.member.loses_down = is_dark;
    actor.member.loses_up = [is_dark, both_ways = dice_.chance(0.5F)] {
        return both_ways && is_dark();
    };
}

void Simulation::storm(Tick ticks) {
    for (; ticks != 0; --ticks) {
        for (const EntityId thing : things_) {
            if (thing % 3 != 0) {
                const Motion motion = world_.motion_of(thing);
                const float heading = motion.heading + dice_.between(-0.2F, 0.2F);
                world_.move(thing, {motion.position + direction_of(heading) * 0.2F, heading});
            }
        }
        for (std::uint32_t count = dice_.below(6); count != 0; --count) {
            change_a_thing();
        }
        if (dice_.chance(0.2F)) {
            change_a_client();
        }
        if (dice_.chance(0.1F)) {
            world_.send(To::Everyone{}, ++announcements_, std::string(dice_.below(300), 'x'));
        }
        stage_.run(1);
    }
}

void Simulation::change_a_thing() {
    EntityId& thing = things_[dice_.below(things_.size())];
    switch (dice_.below(10)) {
    case 0:
        world_.despawn(std::exchange(thing, world_.spawn({"thing", anywhere()})));
        break;
    case 1:
        world_.teleport(thing, anywhere());
        break;
    case 2:
        world_.set_rules(thing,
                         {.space = dice_.chance(0.1F) ? 1U : 0U,
                          .owner = actors_[dice_.below(actors_.size())].client().info().observer,
                          .group = dice_.below(3),
                          .always_for = dice_.chance(0.1F) ? Audience::group : Audience::nobody,
                          .only_for = dice_.chance(0.2F) ? Audience::group : Audience::everyone});
        break;
    case 3:
        world_.set(thing, "label", std::string(dice_.below(65), 'a'));
        break;
    case 4:
        world_.set(thing, "orders", std::string(dice_.below(3), '\0'));
        break;
    case 5:
        world_.send(To::Viewers{thing}, 0, "", static_cast<Delivery>(dice_.below(2)));
        break;
    default:
        world_.set(thing, std::array{"health", "charge", "lit", "secret"}[dice_.below(4)],
                   dice_.below(2));
    }
}

void Simulation::change_a_client() {
    const std::size_t index = dice_.below(actors_.size());
    const Actor actor = actors_[index];
    const ClientId id = actor.member.id;
    if (actor.client().own() == nullptr) {
        return;
    }
    const std::uint32_t choice = dice_.below(20);
    // Blackouts are short and apart, so that no client has cause to time out.
    const bool has_been_lit = stage_.now() > dark_until_[id] + 3;
    if (choice == 0 && has_been_lit) {
        actor.member.bot.reset();
        std::vector<Actor> others;
        std::copy_if(actors_.begin(), actors_.end(), std::back_inserter(others),
                     [&](const Actor& each) { return each.member.id != id; });
        actors_.swap(others);
        admit(id);
    } else if (choice < 4 && has_been_lit) {
        dark_until_[id] = stage_.now() + dice_.between(0.1F, 2);
    } else if (choice < 6) {
        world_.set_groups(id, groups_[id] = {dice_.below(3)});
    } else if (choice < 8) {
        world_.teleport(actor.entity(), anywhere());
    } else if (choice == 8) {
        const Vec2 corner = anywhere();
        walls_.push_back(world_.add_wall({{corner, corner + dice_.point(30)}, false}));
    } else if (choice == 9 && !walls_.empty()) {
        world_.remove_wall(walls_.back());
        walls_.pop_back();
    } else {
        actor.puppet.controls.move = dice_.direction();
    }
}

void Simulation::heal() {
    stage_.shared.link = {.round_trip_s = stage_.shared.link.round_trip_s};
    dark_until_.clear();
    for (const Actor& actor : actors_) {
        actor.puppet.controls = {};
    }
    // One that was still shaking hands is given its time from when it is in play.
    stage_.settle();
    stage_.run(ticks_to_converge);
}

std::string Simulation::difference() {
    for (const Actor& actor : actors_) {
        const Client& client = actor.client();
        const std::string who = "observer " + std::to_string(client.info().observer);
        if (client.phase() != Client::Phase::playing) {
            return who + " was dropped: " + std::string(client.end_text());
        }
        std::vector<EntityId> due;
        require(world_.interest().set_of(client.info().observer, due));
        due.push_back(actor.entity());
        for (const EntityId entity : due) {
            const Replica* const copy = client.find(entity);
            if (const std::string wrong = copy != nullptr ? difference_in(actor, *copy) : "absence";
                !wrong.empty()) {
                return (std::ostringstream() << who << ", entity " << entity << ": " << wrong)
                    .str();
            }
        }
        if (client.entities().size() != due.size()) {
            return who + " holds a ghost";
        }
        if (client.walls().size() != walls_.size()) {
            return who + " has the wrong walls";
        }
        if (client.predicted() != world_.motion_of(actor.entity())) {
            return who + " predicts the wrong motion";
        }
        std::uint32_t last = 0;
        for (const Puppet::Heard& event : actor.puppet.events) {
            if (event.type != 0 && last != 0 && event.type != last + 1) {
                return who + " heard reliable events out of turn";
            }
            last = std::max(last, event.type);
        }
        if (last != 0 && last != announcements_) {
            return who + " lacks the last reliable event";
        }
    }
    return {};
}

std::string Simulation::difference_in(const Actor& actor, const Replica& copy) {
    if (distance(actor.sees_at(copy.id()), world_.position_of(copy.id())) > 0.012F) {
        return "position";
    }
    const EntityRules rules = world_.rules_of(copy.id());
    const std::vector<GroupId>& groups = groups_[actor.member.id];
    Audience access = Audience::everyone;
    if (rules.owner == actor.client().info().observer) {
        access = Audience::owner;
    } else if (std::count(groups.begin(), groups.end(), rules.group) != 0) {
        access = Audience::group;
    }
    for (const Property& property : copy.kind().properties) {
        const Value due =
            property.audience >= access ? world_.get(copy.id(), property.name) : Value();
        if (copy.get(property.name) != due) {
            return property.name;
        }
    }
    return {};
}

std::string Simulation::describe_world() {
    std::ostringstream text;
    std::vector<Placement> entities;
    std::vector<ObserverId> observers;
    world_.interest().entities(entities);
    for (const auto [entity, position] : entities) {
        text << entity << std::hexfloat << ' ' << position.x << ' ' << position.y;
        require(world_.interest().observers_of(entity, observers));
        for (const ObserverId observer : observers) {
            text << ' ' << observer;
        }
        text << '\n';
    }
    text << stage_.count(core::Counter::bytes_sent);
    return text.str();
}

}  // namespace ambit::test
