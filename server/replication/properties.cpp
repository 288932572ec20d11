#include "server/replication/properties.hpp"

#include "proto/codec/schema_codec.hpp"

namespace ambit::replication {
namespace {

void write_launch(const world::Projectile& projectile, wire::Entity& out) {
    wire::Launch& launch = *out.mutable_launch();
    launch.set_input(projectile.input);
    launch.set_x(projectile.origin.position.x);
    launch.set_y(projectile.origin.position.y);
    launch.set_z(projectile.origin.position.z);
    launch.set_heading(projectile.origin.angles.heading);
    launch.set_pitch(projectile.origin.angles.pitch);
}

}  // namespace

Audience access_to(const world::Entity& entity, const world::Seat& seat) {
    if (entity.owner == seat.info.observer) {
        return Audience::owner;
    }
    const bool in_group =
        std::find(seat.groups.begin(), seat.groups.end(), entity.group) != seat.groups.end();
    return in_group ? Audience::group : Audience::everyone;
}

const world::Projectile* OwedProperties::find_launch(const world::ReadOnlyWorld& world,
                                                     EntityId entity) {
    const auto found = world.projectiles.find(entity);
    return found != world.projectiles.end() && found->second.input != 0 ? &found->second : nullptr;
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
    if (launched_ != nullptr) {
        wire::Entity launch;
        write_launch(*launched_, launch);
        bytes += launch.ByteSizeLong();
    }
    return bytes;
}

void OwedProperties::write(wire::Entity& out) const {
    if (launched_ != nullptr) {
        write_launch(*launched_, out);
    }
    for (std::uint32_t index = 0; index < properties_.size(); ++index) {
        if (is_owed(index)) {
            wire::Property& written = *out.add_properties();
            written.set_index(index);
            codec::write_value(entity_.values[index].value, properties_[index], written);
        }
    }
}

}  // namespace ambit::replication
