#include "tests/simulation/simulation.hpp"

#include <ranges>
#include <sstream>

namespace ambit::test {

std::string Simulation::heal() {
    stage_.shared.link = {.round_trip_s = std::min(stage_.shared.link.round_trip_s, 0.5)};
    for (Guest& guest : guests_) {
        guest.dark_until = 0;
        guest.actor.puppet.controls = {};
        guest.actor.puppet.buttons = 0;
    }
    // What was on its way when the link healed may still undo an agreement, so it must last.
    constexpr Tick stride = 30;
    std::string fault;
    for (Tick ticks = 0, agreed = 0; agreed < 2 && ticks < ticks_to_converge; ticks += stride) {
        stage_.run(stride);
        fault = difference();
        agreed = fault.empty() ? agreed + 1 : 0;
    }
    return fault;
}

std::string Simulation::difference() {
    for (const Guest& guest : guests_) {
        if (!guest.witness.complaint().empty()) {
            return guest.witness.complaint();
        }
    }
    for (const Guest& guest : guests_) {
        if (const std::string fault = difference_in(guest); !fault.empty()) {
            return "client " + std::to_string(guest.actor.member.id) + ' ' + fault;
        }
    }
    return earlier_complaint_;
}

std::string Simulation::difference_in(const Guest& guest) {
    const Actor& actor = guest.actor;
    const Client& client = actor.client();
    if (client.phase() != Client::Phase::playing || client.is_link_down()) {
        return "is not in play: " + std::string(client.end_text());
    }
    std::vector<EntityId> due;
    require(world_.interest().set_of(client.info().observer, due));
    due.push_back(actor.entity());
    for (const EntityId entity : due) {
        const Replica* const copy = client.find(entity);
        if (const std::string wrong = copy != nullptr ? difference_in(actor, *copy) : "absence";
            !wrong.empty()) {
            return "differs on entity " + std::to_string(entity) + ": " + wrong;
        }
    }
    if (client.entities().size() != due.size()) {
        return "holds a ghost";
    }
    if (!has_right_walls(client, space_of(guest))) {
        return "has the wrong walls";
    }
    const Motion motion = world_.motion_of(actor.entity());
    if (world_.carrier_of(actor.entity())
            ? distance(client.predicted().figure().position, motion.figure().position) >
                  tolerance_for(actor.entity())
            : client.predicted() != motion) {
        return "predicts the wrong motion";
    }
    return guest.witness.is_waiting() ? "lacks a reliable event" : "";
}

bool Simulation::has_right_walls(const Client& client, SpaceId space) const {
    std::vector<WallId> walls;
    client.walls().ids(walls);
    std::erase_if(walls, [&](WallId wall) { return client.walls().find(wall)->space != space; });
    const auto is_own = [&](WallId wall) {
        return ledger_.walls.contains(wall) &&
               *client.walls().find(wall) == *world_.walls().find(wall);
    };
    const auto own = static_cast<std::ptrdiff_t>(std::erase_if(walls, is_own));
    const auto is_from_map = [&](WallId wall, const Wall& in_map) {
        return client.walls().find(wall)->points == in_map.points;
    };
    return own == std::ranges::count(ledger_.walls | std::views::values, space) &&
           (ledger_.map_walls.contains(space) ? std::ranges::equal(walls, cave_->walls, is_from_map)
                                              : walls.empty());
}

float Simulation::tolerance_for(EntityId entity) const {
    const std::optional<EntityId> carrier = world_.carrier_of(entity);
    return carrier ? tolerance_for(*carrier) + 0.025F : 0.014F;
}

std::string Simulation::difference_in(const Actor& actor, const Replica& copy) {
    // The rules may hide a carrier even from its rider, whose prediction is checked all the same.
    const std::optional<Figure> figure =
        copy.figure_at(static_cast<Moment>(actor.client().newest_tick()));
    const Figure truth = world_.motion_of(copy.id()).figure();
    if (figure ? distance(figure->position, truth.position) > tolerance_for(copy.id())
               : copy.id() != actor.entity() || !copy.carrier()) {
        return "position";
    }
    if (figure && (figure->posture != truth.posture ||
                   std::abs(turn_between(figure->angles.pitch, truth.angles.pitch)) > 0.004F ||
                   std::abs(turn_between(figure->angles.roll, truth.angles.roll)) > 0.004F)) {
        return "posture or rotation";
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
        const auto as_held = [&](const Value& value) {
            const bool names_one_unseen =
                property.type == PropertyType::entity &&
                actor.client().find(value.entity().value_or(0)) == nullptr;
            return names_one_unseen ? Value() : value;
        };
        const bool is_sent = property.audience >= access;
        if (property.max_entries != 0) {
            Entries due = is_sent ? world_.entries(copy.id(), property.name) : Entries();
            for (auto& [key, value] : due) {
                value = as_held(value);
            }
            if (copy.entries(property.name) != due) {
                return "the collection " + property.name;
            }
        } else if (copy.get(property.name) !=
                   (is_sent ? as_held(world_.get(copy.id(), property.name)) : Value())) {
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
