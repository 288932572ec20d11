#include "server/replication/properties.hpp"

#include "proto/codec/schema_codec.hpp"

namespace ambit::replication {

Audience access_to(const world::Entity& entity, const world::Seat& seat) {
    if (entity.owner == seat.info.observer) {
        return Audience::owner;
    }
    const bool in_group =
        std::find(seat.groups.begin(), seat.groups.end(), entity.group) != seat.groups.end();
    return in_group ? Audience::group : Audience::everyone;
}

bool OwedProperties::is_owed(std::uint32_t index) const {
    const std::uint32_t revision = entity_.values[index].revision;
    return revision != 0 && entity_.revision - revision < acked_age_ &&
           properties_[index].audience >= access_;
}

std::size_t OwedProperties::bytes() const {
    std::size_t bytes = 0;
    for (std::uint32_t index = 0; index < properties_.size(); ++index) {
        if (is_owed(index)) {
            bytes += codec::property_bytes(entity_.values[index].value, properties_[index], index);
        }
    }
    return bytes;
}

void OwedProperties::write(wire::Entity& out) const {
    for (std::uint32_t index = 0; index < properties_.size(); ++index) {
        if (is_owed(index)) {
            wire::Property& written = *out.add_properties();
            written.set_index(index);
            codec::write_value(entity_.values[index].value, properties_[index], written);
        }
    }
}

}  // namespace ambit::replication
