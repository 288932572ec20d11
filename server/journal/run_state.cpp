#include "server/journal/run_state.hpp"

#include "server/base/prefetch.hpp"

#include <array>

namespace ambit::journal {
namespace {

/// Starts loading as much of a set as a search and a shift are likely to touch.
void prefetch(const std::vector<EntityId>& set) {
    constexpr std::size_t ids_a_line = 8;
    constexpr std::size_t most_ids = 256;
    for (std::size_t i = 0; i < std::min(set.size(), most_ids); i += ids_a_line) {
        base::prefetch_line(&set[i]);
    }
}

// The writer wakes with none of this in the cache, so waiting for memory is nearly all the cost.
// Finding a group of sets first lets their loads overlap.
void apply_changes(RunState& state, std::span<const Change> changes) {
    std::array<std::vector<EntityId>*, 64> sets{};
    while (!changes.empty()) {
        const std::size_t count = std::min(changes.size(), sets.size());
        for (std::size_t i = 0; i < count; ++i) {
            // An observer that is new gets its rules later in the same frame.
            sets[i] = &state.observers[changes[i].observer].set;
        }
        for (std::size_t i = 0; i < count; ++i) {
            prefetch(*sets[i]);
        }
        for (std::size_t i = 0; i < count; ++i) {
            update_set(*sets[i], changes[i].entity, changes[i].entered);
        }
        changes = changes.subspan(count);
    }
}

/// As std::lower_bound, with no branch to mispredict.
std::size_t place_of(const std::vector<EntityId>& set, EntityId entity) {
    std::size_t first = 0;
    std::size_t count = set.size();
    for (; count > 1; count -= count / 2) {
        first += set[first + count / 2 - 1] < entity ? count / 2 : 0;
    }
    return first + (count == 1 && set[first] < entity ? 1 : 0);
}

}  // namespace

bool update_set(std::vector<EntityId>& set, EntityId entity, bool entered) {
    const auto place = set.begin() + static_cast<std::ptrdiff_t>(place_of(set, entity));
    const bool held = place != set.end() && *place == entity;
    if (held == entered) {
        return false;
    }
    if (entered) {
        set.insert(place, entity);
    } else {
        set.erase(place);
    }
    return true;
}

void RunState::apply(const Frame& frame) {
    tick = frame.tick;
    time = frame.time;
    sampled_tick = frame.is_thinned ? sampled_tick : tick;
    for (const EntityId id : frame.removed_entities) {
        entities.erase(id);
    }
    for (const Frame::Entity& entity : frame.entities) {
        Entity& kept = entities[entity.id];
        kept.position = entity.position;
        kept.rules = entity.rules;
        kept.z = entity.z;
    }
    for (const Placement& move : frame.moves) {
        if (const auto found = entities.find(move.entity); found != entities.end()) {
            found->second.position = move.position;
        }
    }
    for (const Frame::Description& description : frame.descriptions) {
        if (const auto found = entities.find(description.entity); found != entities.end()) {
            found->second.look = description.look;
        }
    }
    for (const Frame::Turn& turn : frame.turns) {
        if (const auto found = entities.find(turn.entity); found != entities.end()) {
            found->second.heading = turn.heading;
        }
    }
    for (const Frame::ValueEdit& edit : frame.values) {
        if (const auto found = entities.find(edit.entity); found != entities.end()) {
            apply_edit(edit, found->second.values);
        }
    }
    for (const Frame::Owner& owner : frame.owners) {
        if (const auto found = entities.find(owner.entity); found != entities.end()) {
            found->second.node = owner.node;
        }
    }
    if (frame.cluster) {
        cluster = frame.cluster;
    }
    apply_edits(frame.walls, walls);
    apply_edits(frame.shares, shares);

    apply_changes(*this, frame.changes);
    for (const ObserverId id : frame.removed_observers) {
        // One that came back within the tick keeps what has just entered its set.
        if (const auto found = observers.find(id);
            found != observers.end() && found->second.set.empty()) {
            observers.erase(found);
        }
    }
    for (const Frame::Observer& observer : frame.observers) {
        observers[observer.id].rules = observer.rules;
    }
    for (const Frame::Set& set : frame.sets) {
        observers[set.observer].set = set.entities;
    }

    for (const Frame::Presence& presence : frame.presences) {
        if (presence.joined) {
            clients[presence.observer] = {presence.client_id, presence.name};
        } else {
            clients.erase(presence.observer);
        }
    }
    for (const LinkRecord& link : frame.links) {
        if (const auto found = clients.find(link.observer); found != clients.end()) {
            found->second.link = link;
        }
    }
}

Frame RunState::snapshot() const {
    Frame frame{.tick = tick, .time = time, .cluster = cluster};
    frame.entities.reserve(entities.size());
    for (const EntityId id : sorted_ids(entities)) {
        const Entity& entity = entities.at(id);
        frame.entities.push_back({id, entity.position, entity.rules, entity.z});
        if (entity.look) {
            frame.descriptions.push_back({id, entity.look});
        }
        if (entity.heading) {
            frame.turns.push_back({id, *entity.heading});
        }
        if (entity.node != 0) {
            frame.owners.push_back({id, entity.node});
        }
        for (const auto& [name, value] : entity.values) {
            frame.values.push_back({id, name, value});
        }
    }
    for (const auto& [id, wall] : walls) {
        frame.walls.push_back({id, wall});
    }
    for (const auto& [space, share] : shares) {
        frame.shares.push_back({space, share});
    }
    for (const ObserverId id : sorted_ids(observers)) {
        const Observer& observer = observers.at(id);
        frame.observers.push_back({id, observer.rules});
        frame.sets.push_back({id, observer.set});
    }
    for (const ObserverId id : sorted_ids(clients)) {
        const Client& client = clients.at(id);
        frame.presences.push_back({id, true, client.client_id, client.name});
        if (client.link) {
            frame.links.push_back(*client.link);
        }
    }
    return frame;
}

bool RunState::sees(ObserverId observer, EntityId entity) const {
    const auto found = observers.find(observer);
    return found != observers.end() && std::ranges::binary_search(found->second.set, entity);
}

std::string RunState::client_id_of(ObserverId observer) const {
    const auto found = clients.find(observer);
    return found != clients.end() ? found->second.client_id : "";
}

std::optional<LinkRecord> RunState::link_of(ObserverId observer) const {
    const auto found = clients.find(observer);
    return found != clients.end() ? found->second.link : std::nullopt;
}

const Share* RunState::share_of(SpaceId space) const {
    const auto found = shares.find(space);
    return found != shares.end() ? found->second.get() : nullptr;
}

std::vector<std::shared_ptr<const Wall>> RunState::walls_in(SpaceId space) const {
    const Share* share = share_of(space);
    std::vector<std::shared_ptr<const Wall>> found;
    for (const auto& [id, wall] : walls) {
        if (wall->space == space || (share != nullptr && wall->space == share->source)) {
            found.push_back(wall);
        }
    }
    return found;
}

}  // namespace ambit::journal
