#include "server/boats.hpp"

#include "server/refusal.hpp"

namespace island {
namespace {

constexpr std::array<Vec2, 4> seats{{{-2.25F, 0}, {-0.75F, 0}, {0.75F, 0}, {2.25F, 0}}};
constexpr double boarding_s = 3;

/// The seats that are sat in or promised. It strikes off the promises that have been kept.
std::size_t count_places(const World& world, EntityId boat, Roll& boarding) {
    const std::vector<EntityId> riders = world.riders_of(boat);
    boarding.remove_if([&](EntityId player) { return std::ranges::count(riders, player) != 0; });
    return riders.size() + boarding.size();
}

}  // namespace

void Boat::tick(World& world, Scene& /*scene*/, EntityId self) {
    boarding.tick();
    if (count_places(world, self, boarding) == 0 && world.position_of(self) != mooring.position) {
        world.teleport(self, mooring.position);
        world.move(self, mooring);
    }
}

void Boat::hear(World& world, Scene& /*scene*/, EntityId self, Verb /*verb*/, const Note& note) {
    refuse_if(count_places(world, self, boarding) >= seats.size(), "The boat is full.");
    boarding.add(note.player(), world.ticks_in(boarding_s));
    tell_back(world, self, Verb::take_seat, note);
}

void take_seat(World& world, EntityId player, EntityId boat) {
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

void land(World& world, EntityId player, EntityId jetty) {
    refuse_if(!world.carrier_of(player), "You are not aboard.");
    const auto away = [&](const MapObject* area) {
        return distance(area->centre, world.position_of(jetty));
    };
    const MapObject* area = std::ranges::min(world.map()->objects_of("jetty"), {}, away);
    world.teleport(player, place_in(world, *area, outdoors));
}

void steer(World& world, EntityId player, bool on) {
    const ClientId client = world.controller_of(player).value();
    const std::optional<EntityId> boat = world.carrier_of(player);
    refuse_if(!boat, "You are not aboard.");
    refuse_if(world.driver_of(*boat).value_or(client) != client, "Someone else has the helm.");
    world.steer(client, on ? boat : std::nullopt);
}

}  // namespace island
