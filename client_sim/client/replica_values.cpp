#include "client_sim/client/replica_values.hpp"

#include "proto/codec/schema_codec.hpp"
#include "proto/messages.pb.h"
#include "server/rules/schema.hpp"

namespace ambit::client {

ReplicaValues::Changes ReplicaValues::take_properties(Replica& entity, const wire::Entity& in,
                                                      bool whole, std::uint64_t sequence) {
    Changes changes;
    if (entity.values_sequence_ >= sequence) {
        return changes;
    }
    entity.values_sequence_ = sequence;
    const std::vector<Property>& properties = entity.kind_->properties;
    for (std::uint32_t index = 0; index < properties.size(); ++index) {
        if (properties[index].max_entries != 0) {
            continue;
        }
        const auto listed = std::ranges::find(in.properties(), index, &wire::Property::index);
        if (listed != in.properties().end()) {
            take(entity, {entity.id_, index}, codec::read_value(*listed, properties[index]),
                 changes);
        } else if (whole) {
            take(entity, {entity.id_, index}, Value(), changes);
        }
    }
    return changes;
}

std::optional<ReplicaValues::Changes> ReplicaValues::take_entries(Replica& entity,
                                                                  const wire::EntryChanges& in) {
    const std::vector<Property>& properties = entity.kind_->properties;
    if (in.property() >= properties.size() || properties[in.property()].max_entries == 0) {
        return std::nullopt;
    }
    const Property& property = properties[in.property()];
    const Entries& entries = entity.entries_[in.property()];
    Changes changes;
    while (in.reset() && !entries.empty()) {
        take(entity, {entity.id_, in.property(), entries.begin()->first}, std::nullopt, changes);
    }
    for (const wire::EntryChanges::Entry& entry : in.entries()) {
        const EntryKey key = codec::read_key(entry);
        if (!rules::objection_to(key).empty() || entry.value().data().size() > property.max_bytes ||
            entries.size() > 3 * std::size_t{property.max_entries}) {
            return std::nullopt;
        }
        take(entity, {entity.id_, in.property(), key},
             entry.has_value() ? std::optional(codec::read_value(entry.value(), property))
                               : std::nullopt,
             changes);
    }
    return changes;
}

std::vector<std::pair<Replica*, ReplicaValues::Changes>> ReplicaValues::note_presence(
    EntityId entity) {
    const bool is_held = held_.contains(entity);
    if (!is_held) {
        references_.forget_holder(entity);
    }
    std::vector<std::pair<Replica*, Changes>> changed;
    for (const Place& place : references_.naming(entity)) {
        Replica* const holder = held_.at(place.holder);
        if (changed.empty() || changed.back().first != holder) {
            changed.push_back({holder, {}});
        }
        show(*holder, place, is_held ? Value(entity) : Value(), changed.back().second);
    }
    return changed;
}

void ReplicaValues::take(Replica& entity, const Place& place, std::optional<Value> value,
                         Changes& changes) {
    if (entity.kind_->properties[place.property].type == PropertyType::entity) {
        const std::optional<EntityId> target = value ? value->entity() : std::nullopt;
        references_.set(place, target);
        if (value && !(target && held_.contains(*target))) {
            value = Value();
        }
    }
    show(entity, place, std::move(value), changes);
}

void ReplicaValues::show(Replica& entity, const Place& place, std::optional<Value> value,
                         Changes& changes) {
    std::optional<Value> old;
    if (!place.key) {
        old = std::exchange(entity.values_[place.property], value.value_or(Value()));
    } else {
        Entries& entries = entity.entries_[place.property];
        if (auto node = entries.extract(*place.key)) {
            old = std::move(node.mapped());
        }
        if (value) {
            entries.emplace(*place.key, *value);
        }
    }
    if (old != value) {
        changes.push_back({rules::id_of_property(entity.kind_index_, place.property),
                           entity.kind_->properties[place.property].name, place.key, std::move(old),
                           std::move(value)});
    }
}

}  // namespace ambit::client
