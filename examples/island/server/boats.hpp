#pragma once

#include "server/notes.hpp"
#include "server/places.hpp"
#include "server/roll.hpp"

namespace island {

struct Scene;

/// A map object of class `boat` is where one is moored, and the way that it points.
struct Boat {
    /// Goes back to its mooring once nobody is aboard.
    void tick(World& world, Scene& scene, EntityId self);
    /// Promises a seat to a player, if it has one left.
    void hear(World& world, Scene& scene, EntityId self, Verb verb, const Note& note);

    Pose mooring;
    /// Those who have been promised a seat, and are not yet seen in it.
    Roll boarding;
};

// These change only the player, so the boat or the jetty may be a ghost.

void take_seat(World& world, EntityId player, EntityId boat);
/// A map object of class `jetty` is an area in which players can land.
void land(World& world, EntityId player, EntityId jetty);

/// To take the helm, the player's boat must be local.
void steer(World& world, EntityId player, bool on);

}  // namespace island
