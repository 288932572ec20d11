#include "server/core/dispatch.hpp"

#include "server/core/welcome.hpp"

namespace ambit::core {

void Dispatch::run(const world::News& news) {
    route_changes(news.set_changes);
    route_walls(news.walls);
    viewers_.clear();
    for (const world::News::AddressedEvent& addressed : news.events) {
        route(addressed, news);
    }
}

void Dispatch::route_changes(std::span<const Change> changes) {
    for (std::size_t first = 0, last = 0; first < changes.size(); first = last) {
        while (last < changes.size() && changes[last].observer == changes[first].observer) {
            ++last;
        }
        if (Connection* connection = lobby_.playing_as(changes[first].observer)) {
            connection->recipient.add_changes(changes.subspan(first, last - first));
        }
    }
}

void Dispatch::route_walls(std::span<const WallId> changed) {
    for (std::span<const WallId> rest = changed; !rest.empty();) {
        const wire::ServerMessage message = next_walls(world_.walls, rest);
        for (const std::unique_ptr<Connection>& connection : lobby_.connections()) {
            if (connection->phase >= Connection::Phase::loading) {
                connection->send(message);
            }
        }
    }
}

void Dispatch::route(const world::News::AddressedEvent& addressed, const world::News& news) {
    const auto& [to, event] = addressed;
    if (const auto* viewers = std::get_if<To::Viewers>(&to)) {
        route_to_viewers(viewers->entity, event, news.set_changes);
    } else if (const auto* place = std::get_if<To::Place>(&to)) {
        route_to_place(*place, event);
    } else if (const auto* client = std::get_if<To::Client>(&to)) {
        if (const world::Seat* seat = world_.find_seat(client->id)) {
            give(lobby_.playing_as(seat->info.observer), event);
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

void Dispatch::route_to_viewers(EntityId entity,
                                const std::shared_ptr<const world::GameEvent>& event,
                                std::span<const Change> changes) {
    const world::Entity& subject = world_.entities[world_.slots.find(entity)];
    if (world_.interest.observers_of(entity, observers_) != Status::ok) {
        // It was despawned in this tick. The leaves of such entities come first among the changes.
        for (const Change& change : changes) {
            if (change.reason != Reason::destroyed) {
                break;
            }
            if (change.entity == entity) {
                observers_.push_back(change.observer);
            }
        }
    }
    if (const world::Seat* seat =
            subject.controller ? world_.find_seat(*subject.controller) : nullptr) {
        observers_.push_back(seat->info.observer);
    }
    for (const ObserverId observer : observers_) {
        if (const Connection* connection = lobby_.playing_as(observer)) {
            base::prefetch(&connection->recipient.outbox);
        }
    }
    for (const ObserverId observer : observers_) {
        give(lobby_.playing_as(observer), event);
    }
}

void Dispatch::route_to_place(const To::Place& place,
                              const std::shared_ptr<const world::GameEvent>& event) {
    if (viewers_.empty()) {
        for (const std::unique_ptr<Connection>& connection : lobby_.connections()) {
            if (connection->phase == Connection::Phase::playing) {
                const world::Seat& seat = *connection->seat;
                const bool is_usual = seat.views.empty() && seat.entity != no_slot;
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
                    const std::shared_ptr<const world::GameEvent>& event) const {
    if (connection != nullptr) {
        connection->recipient.outbox.add(event, world_.tick());
    }
}

}  // namespace ambit::core
