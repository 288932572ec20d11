#include "tests/simulation/simulation.hpp"

#include <sstream>

namespace ambit::test {

std::string Simulation::heal() {
    stage_.shared.link = {.round_trip_s = std::min(stage_.shared.link.round_trip_s, 0.5)};
    for (Guest& guest : guests_) {
        guest.dark_until = 0;
        guest.actor.puppet.controls = {};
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
    const SpaceId space = space_of(guest);
    std::vector<WallId> walls;
    client.walls().ids(walls);
    std::erase_if(walls, [&](WallId wall) { return client.walls().find(wall)->space != space; });
    const auto is_true = [&](WallId wall) {
        return ledger_.walls.contains(wall) &&
               *client.walls().find(wall) == *world_.walls().find(wall);
    };
    const auto standing = std::ranges::count_if(
        ledger_.walls, [&](const auto& wall) { return wall.second == space; });
    if (!std::ranges::all_of(walls, is_true) || std::ssize(walls) != standing) {
        return "has the wrong walls";
    }
    if (client.predicted() != world_.motion_of(actor.entity())) {
        return "predicts the wrong motion";
    }
    return guest.witness.is_waiting() ? "lacks a reliable event" : "";
}

std::string Simulation::difference_in(const Actor& actor, const Replica& copy) {
    const std::optional<Pose> pose =
        copy.pose_at(static_cast<Moment>(actor.client().newest_tick()));
    if (!pose || distance(pose->position, world_.position_of(copy.id())) > 0.012F) {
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
