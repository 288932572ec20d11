#pragma once

#include "server/rules/references.hpp"

#include <ambit/client/replica.hpp>

#include <unordered_map>

namespace ambit::wire {
class Entity;
class EntryChanges;
}  // namespace ambit::wire

namespace ambit::client {

/// Sets the replicas' properties and entries, and lists what changed. A replica holds a reference
/// as the game should read it; what the server last said is kept here.
class ReplicaValues {
public:
    using Held = std::unordered_map<EntityId, Replica*>;
    using Changes = std::vector<PropertyChange>;

    explicit ReplicaValues(const Held& held) : held_(held) {}

    /// With `whole`, the properties that are not listed become empty.
    Changes take_properties(Replica& entity, const wire::Entity& in, bool whole,
                            std::uint64_t sequence);
    /// Empty if the message is not valid.
    std::optional<Changes> take_entries(Replica& entity, const wire::EntryChanges& in);

    /// Call when an entity has entered or left. Gives the changes to those that name it.
    std::vector<std::pair<Replica*, Changes>> note_presence(EntityId entity);

private:
    using Place = rules::References::Place;

    /// An empty `value` erases an entry.
    void take(Replica& entity, const Place& place, std::optional<Value> value, Changes& changes);
    static void show(Replica& entity, const Place& place, std::optional<Value> value,
                     Changes& changes);

    const Held& held_;
    rules::References references_;
};

}  // namespace ambit::client
