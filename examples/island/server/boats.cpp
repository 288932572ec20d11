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
    const std::size_t aboard = world.riders_of(boat).size();
    refuse_if(aboard >= seats.size(), "The boat is full.");
    world.attach(player, boat, {seats[aboard]});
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
