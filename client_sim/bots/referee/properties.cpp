#include "client_sim/bots/referee/properties.hpp"

namespace ambit::sim {

std::size_t hash_of_progress(const Replica& /*shown*/, const Replica& own) {
    std::size_t hash = 0;
    for (const Value& value : own.values()) {
        hash =
            hash * 31 + std::hash<double>()(value.number) + std::hash<std::string>()(value.bytes);
    }
    return hash;
}

bool has_private_value(const Replica& shown) {
    const std::vector<Property>& properties = shown.kind().properties;
    for (std::size_t index = 0; index < properties.size(); ++index) {
        if (properties[index].audience < Audience::group && shown.values()[index] != Value()) {
            return true;
        }
    }
    return false;
}

bool has_wrong_value(const Client& /*observer*/, const Replica& shown, const Replica& own) {
    const std::vector<Property>& properties = shown.kind().properties;
    for (std::size_t index = 0; index < properties.size() && index < own.values().size(); ++index) {
        const Value& value = shown.values()[index];
        const bool may_be_blank = properties[index].audience != Audience::everyone;
        if (value != own.values()[index] && !(may_be_blank && value == Value())) {
            return true;
        }
    }
    return false;
}

}  // namespace ambit::sim
