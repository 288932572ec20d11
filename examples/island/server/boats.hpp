#pragma once

#include "server/places.hpp"

namespace island {

/// The boats. Each map object of class `boat` is where one is moored, and the way that it points.
/// Each of class `jetty` is an area in which players can land.
class Boats {
public:
    explicit Boats(World& world);

    /// Takes each boat that has nobody aboard back to its mooring.
    void tick(World& world) const;

    static void board(World& world, EntityId player, EntityId boat);
    static void steer(World& world, ClientId client, bool on);
    void land(World& world, EntityId player, EntityId jetty) const;

private:
    std::map<EntityId, Pose> moorings_;
    std::map<EntityId, const MapObject*> jetties_;
};

}  // namespace island
