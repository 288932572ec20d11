#pragma once

#include "server/core/lobby.hpp"

namespace ambit::core {

/// Hands each client its share of a tick's news, for its worker to send.
class Dispatch {
public:
    Dispatch(const world::ReadOnlyWorld& world, const Lobby& lobby)
        : world_(world), lobby_(lobby) {}

    void run(const world::News& news);

private:
    /// A client whose one view is a circle of the usual size, or else one with no `centre`.
    struct Viewer {
        std::optional<Vec2> centre;
        Connection* connection;
    };

    void route_changes(std::span<const Change> changes);
    void route_walls(std::span<const WallId> changed);
    void route(const world::News::AddressedEvent& addressed, const world::News& news);
    void route_to_viewers(EntityId entity, const std::shared_ptr<const world::GameEvent>& event,
                          std::span<const Change> changes);
    void route_to_place(const To::Place& place,
                        const std::shared_ptr<const world::GameEvent>& event);
    void give(Connection* connection, const std::shared_ptr<const world::GameEvent>& event) const;

    const world::ReadOnlyWorld& world_;
    const Lobby& lobby_;
    std::vector<ObserverId> observers_;
    /// Made for the first event at a place in a tick.
    std::vector<Viewer> viewers_;
};

}  // namespace ambit::core
