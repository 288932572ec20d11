#include "client_sim/bots/referee/properties.hpp"

namespace ambit::sim {
namespace {

std::size_t hash_of(const Value& value) {
    return std::hash<double>()(value.number) + std::hash<std::string>()(value.bytes);
}

bool is_blank(const Replica& entity, std::size_t index) {
    const Property& property = entity.kind().properties[index];
    return property.max_entries != 0 ? entity.entries(property.name).empty()
                                     : entity.values()[index] == Value();
}

bool agrees(const Client& observer, const Property& property, const Value& shown,
            const Value& own) {
    if (property.type != PropertyType::entity) {
        return shown == own;
    }
    // Either client reads a reference as empty while it does not hold the target.
    return !own.entity() || shown == own ||
           (!shown.entity() && observer.find(*own.entity()) == nullptr);
}

bool agrees(const Client& observer, const Property& property, const Entries& shown,
            const Entries& own) {
    return std::equal(
        shown.begin(), shown.end(), own.begin(), own.end(), [&](const auto& a, const auto& b) {
            return a.first == b.first && agrees(observer, property, a.second, b.second);
        });
}

}  // namespace

bool has_private_value(const Replica& shown) {
    const std::vector<Property>& properties = shown.kind().properties;
    for (std::size_t index = 0; index < properties.size(); ++index) {
        if (properties[index].audience < Audience::group && !is_blank(shown, index)) {
            return true;
        }
    }
    return false;
}

bool has_wrong_value(const Client& observer, const Replica& shown, const Replica& own) {
    const std::vector<Property>& properties = shown.kind().properties;
    if (shown.kind().name != own.kind().name) {
        return true;
    }
    for (std::size_t index = 0; index < properties.size(); ++index) {
        const Property& property = properties[index];
        if (property.audience != Audience::everyone && is_blank(shown, index)) {
            continue;
        }
        if (property.max_entries != 0
                ? !agrees(observer, property, shown.entries(property.name),
                          own.entries(property.name))
                : !agrees(observer, property, shown.values()[index], own.values()[index])) {
            return true;
        }
    }
    return false;
}

std::size_t hash_of_progress(const Replica& shown, const Replica& own) {
    std::size_t hash = 0;
    const auto add = [&](std::size_t part) { hash = hash * 31 + part; };
    for (const Value& value : own.values()) {
        add(hash_of(value));
    }
    for (const Replica* copy : {&shown, &own}) {
        for (const Property& property : copy->kind().properties) {
            if (property.max_entries == 0) {
                continue;
            }
            for (const auto& [key, value] : copy->entries(property.name)) {
                add(key.number + std::hash<std::string>()(key.text));
                add(hash_of(value));
            }
        }
    }
    return hash;
}

}  // namespace ambit::sim
