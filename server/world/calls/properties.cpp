#include "server/rules/schema.hpp"
#include "server/world/state.hpp"

#include <stdexcept>

// The parts of `World` that read and set properties and the entries of collections.

namespace ambit::world {
namespace {

/// One property of one entity.
struct Field {
    Field(State& of, Slot holder, const PropertyRef& property, bool is_collection)
        : state(of),
          slot(holder),
          kind(state.read_only.kind_of(slot)),
          index(rules::index_of_property(kind, state.entities[slot].kind, property, is_collection)),
          spec(kind.properties[index]),
          held(state.entities[slot].values[index]) {}

    void refuse_if(std::string_view objection) const {
        if (!objection.empty()) {
            throw std::invalid_argument(kind.name + "." + spec.name + ": " +
                                        std::string(objection));
        }
    }

    /// Checks a value that is about to be stored, and notes whom it names.
    void admit(const Value& value, const std::optional<EntryKey>& key) const {
        refuse_if(rules::objection_to(value, spec));
        if (spec.type == PropertyType::entity) {
            if (value.entity() && !state.world.exists(*value.entity())) {
                refuse_if("there is no entity " + std::to_string(*value.entity()));
            }
            state.references.set({state.entities[slot].id, index, key}, value.entity());
        }
    }

    void record(const std::optional<EntryKey>& key, const std::optional<Value>& value) const {
        state.news.recorded_changes.push_back({state.entities[slot].id, &spec, key, value});
    }

    [[nodiscard]] Collection& collection() const {
        if (held.collection == nullptr) {
            held.collection = std::make_shared<Collection>(spec);
        }
        return *held.collection;
    }

    State& state;
    Slot slot;
    const Kind& kind;
    std::uint32_t index;
    const Property& spec;
    HeldValue& held;
};

/// Skips 0, which marks a value that was never set.
std::uint32_t revise(State& state, Slot slot) {
    state.note_revision(slot);
    std::uint32_t& revision = state.entities[slot].revision;
    return revision = std::max(revision + 1, 1U);
}

void note_entries(State& state, Slot slot) {
    if (state.news.collections.empty() || state.news.collections.back() != slot) {
        state.news.collections.push_back(slot);
    }
}

void set_value(const Field& field, const Value& value) {
    field.admit(value, std::nullopt);
    if (rules::as_replicated(value, field.spec) !=
        rules::as_replicated(field.held.value, field.spec)) {
        field.held.revision = revise(field.state, field.slot);
    }
    if (field.spec.recorded && value != field.held.value) {
        field.record(std::nullopt, value);
    }
    // A change that is too small for clients is still news to the game on other nodes.
    if (field.state.node != 0 && value != field.held.value) {
        field.state.note_edit(field.slot);
    }
    field.held.value = value;
}

}  // namespace

void State::note_new_audience(Slot slot) {
    revise(*this, slot);
    if (needed_features.has(protocol::Feature::collections)) {
        note_entries(*this, slot);
    }
}

void State::drop_references(EntityId entity) {
    for (const auto& [holder, index, key] : references.naming(entity)) {
        if (!world.is_local(holder)) {
            continue;
        }
        const PropertyId property = rules::id_of_property(entities[slot_of(holder)].kind, index);
        if (key) {
            world.set_entry(holder, property, *key, 0);
        } else {
            world.set(holder, property, 0);
        }
    }
}

}  // namespace ambit::world

namespace ambit {

using world::Field;

PropertyId World::property(std::string_view kind, std::string_view name) const {
    return property_id(state_.rules.kinds, kind, name);
}

void World::set(EntityId entity, std::string_view property, const Value& value) {
    world::set_value({state_, state_.slot_to_move(entity), property, false}, value);
}

void World::set(EntityId entity, PropertyId property, const Value& value) {
    world::set_value({state_, state_.slot_to_move(entity), property, false}, value);
}

Value World::get(EntityId entity, std::string_view property) const {
    return Field(state_, state_.slot_of(entity), property, false).held.value;
}

Value World::get(EntityId entity, PropertyId property) const {
    return Field(state_, state_.slot_of(entity), property, false).held.value;
}

void World::set_entry(EntityId entity, PropertyRef collection, const EntryKey& key,
                      const Value& value) {
    const Field field(state_, state_.slot_to_move(entity), collection, true);
    const Entries& held = field.collection().entries();
    field.refuse_if(rules::objection_to(key));
    if (held.size() == field.spec.max_entries && !held.contains(key)) {
        field.refuse_if("it already has its max_entries of " + std::to_string(held.size()));
    }
    field.admit(value, key);
    if (field.spec.recorded && (!held.contains(key) || held.at(key) != value)) {
        field.record(key, value);
    }
    if (field.collection().set(key, value)) {
        world::note_entries(state_, field.slot);
    }
}

bool World::erase_entry(EntityId entity, PropertyRef collection, const EntryKey& key) {
    const Field field(state_, state_.slot_to_move(entity), collection, true);
    state_.references.set({entity, field.index, key}, std::nullopt);
    if (field.spec.recorded && field.collection().entries().contains(key)) {
        field.record(key, std::nullopt);
    }
    const bool existed = field.collection().erase(key);
    if (existed) {
        world::note_entries(state_, field.slot);
    }
    return existed;
}

const Entries& World::entries(EntityId entity, PropertyRef collection) const {
    return Field(state_, state_.slot_of(entity), collection, true).collection().entries();
}

}  // namespace ambit
