#include "server/core/dispatch.hpp"

#include "server/core/welcome.hpp"

namespace ambit::core {

void Dispatch::run() {
    route_changes();
    route_walls();
    viewers_.clear();
    for (const world::AddressedEvent& addressed : world_.events) {
        route(addressed);
    }
}

void Dispatch::route_changes() {
    const std::span<const Change> changes = world_.interest.changes();
    for (std::size_t first = 0, last = 0; first < changes.size(); first = last) {
        while (last < changes.size() && changes[last].observer == changes[first].observer) {
            ++last;
        }
        if (Connection* connection = lobby_.playing_as(changes[first].observer)) {
            connection->changes.push_back(changes.subspan(first, last - first));
        }
    }
}

void Dispatch::route_walls() {
    for (std::span<const WallId> rest = world_.changed_walls; !rest.empty();) {
        const wire::ServerMessage message = next_walls(world_.walls, rest);
        for (const std::unique_ptr<Connection>& connection : lobby_.connections()) {
            if (connection->phase >= Connection::Phase::loading) {
                connection->send(message);
            }
        }
    }
}

void Dispatch::route(const world::AddressedEvent& addressed) {
    const auto& [to, event] = addressed;
    if (const auto* viewers = std::get_if<To::Viewers>(&to)) {
        route_to_viewers(viewers->entity, event);
    } else if (const auto* place = std::get_if<To::Place>(&to)) {
        route_to_place(*place, event);
    } else if (const auto* client = std::get_if<To::Client>(&to)) {
        if (const auto seat = world_.seats.find(client->id); seat != world_.seats.end()) {
            give(lobby_.playing_as(seat->second.info.observer), event);
        }
    } else {
        const auto* group = std::get_if<To::Group>(&to);
        for (const std::unique_ptr<Connection>& connection : lobby_.connections()) {
            if (connection->phase != Connection::Phase::playing) {
                continue;
            }
            const std::vector<GroupId>& groups = connection->seat->groups;
            if (group == nullptr || std::count(groups.begin(), groups.end(), group->id) != 0) {
                give(connection.get(), event);
            }
        }
    }
}

void Dispatch::route_to_viewers(EntityId entity, const std::shared_ptr<const world::Event>& event) {
    const world::Entity& subject = world_.entities[world_.slots.find(entity)];
    if (world_.interest.observers_of(entity, observers_) != Status::ok) {
        // It was despawned in this tick. The leaves of such entities come first among the changes.
        for (const Change& change : world_.interest.changes()) {
            if (change.reason != Reason::destroyed) {
                break;
            }
            if (change.entity == entity) {
                observers_.push_back(change.observer);
            }
        }
    }
    if (const auto seat =
            subject.controller ? world_.seats.find(*subject.controller) : world_.seats.end();
        seat != world_.seats.end()) {
        observers_.push_back(seat->second.info.observer);
    }
    for (const ObserverId observer : observers_) {
        if (const Connection* connection = lobby_.playing_as(observer)) {
            spatial::prefetch(&connection->outbox);
        }
    }
    for (const ObserverId observer : observers_) {
        give(lobby_.playing_as(observer), event);
    }
}

void Dispatch::route_to_place(const To::Place& place,
                              const std::shared_ptr<const world::Event>& event) {
    if (viewers_.empty()) {
        for (const std::unique_ptr<Connection>& connection : lobby_.connections()) {
            if (connection->phase == Connection::Phase::playing) {
                const world::Seat& seat = *connection->seat;
                const bool is_usual = seat.views.empty() && seat.entity != world::no_slot;
                viewers_.push_back(
                    {is_usual ? std::optional(world_.entities[seat.entity].motion.position)
                              : std::nullopt,
                     connection.get()});
            }
        }
    }
    const float radius = world_.settings.interest.enter_radius;
    for (const Viewer& viewer : viewers_) {
        const bool is_far =
            viewer.centre && distance_squared(*viewer.centre, place.position) > radius * radius;
        if (!is_far && world_.interest.sees_place(viewer.connection->seat->info.observer,
                                                  place.space, place.position)) {
            give(viewer.connection, event);
        }
    }
}

void Dispatch::give(Connection* connection,
                    const std::shared_ptr<const world::Event>& event) const {
    if (connection != nullptr) {
        connection->outbox.add(event, world_.tick());
    }
}

}  // namespace ambit::core
