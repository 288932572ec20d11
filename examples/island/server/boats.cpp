#include "server/boats.hpp"

#include "server/refusal.hpp"

namespace island {
namespace {

constexpr std::array<Vec2, 4> seats{{{-2.25F, 0}, {-0.75F, 0}, {0.75F, 0}, {2.25F, 0}}};

}  // namespace

Boats::Boats(World& world) {
    for (const MapObject* object : world.map()->objects_of("boat")) {
        moorings_[spawn_object(world, *object, outdoors)] = {object->centre, object->angle};
    }
    for (const MapObject* object : world.map()->objects_of("jetty")) {
        jetties_[spawn_object(world, *object, outdoors)] = object;
    }
}

void Boats::tick(World& world) const {
    for (const auto& [boat, mooring] : moorings_) {
        if (world.position_of(boat) != mooring.position && world.riders_of(boat).empty()) {
            world.teleport(boat, mooring.position);
            world.move(boat, mooring);
        }
    }
}

void Boats::board(World& world, EntityId player, EntityId boat) {
    refuse_if(world.carrier_of(player).has_value(), "You are already aboard.");
    refuse_if(world.riders_of(boat).size() >= seats.size(), "The boat is full.");
    // Riders walk about, so the best seat is the one with the most room around it.
    const Motion hull = world.motion_of(boat);
    const auto room_at = [&](Vec2 seat) {
        const Vec2 place = to_world({hull.position, hull.heading}, {seat}).position;
        float room = HUGE_VALF;
        for (const EntityId rider : world.riders_of(boat)) {
            room = std::min(room, distance(world.position_of(rider), place));
        }
        return room;
    };
    world.attach(player, boat, {std::ranges::max(seats, {}, room_at)});
}

void Boats::steer(World& world, ClientId client, bool on) {
    const std::optional<EntityId> boat = world.carrier_of(world.entity_of(client).value());
    refuse_if(!boat, "You are not aboard.");
    refuse_if(world.driver_of(*boat).value_or(client) != client, "Someone else has the helm.");
    world.steer(client, on ? boat : std::nullopt);
}

void Boats::land(World& world, EntityId player, EntityId jetty) const {
    refuse_if(!world.carrier_of(player), "You are not aboard.");
    world.teleport(player, place_in(world, *jetties_.at(jetty), outdoors));
}

}  // namespace island
