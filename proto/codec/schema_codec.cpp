#include "proto/codec/schema_codec.hpp"

#include "proto/field_bytes.hpp"
#include "proto/messages.pb.h"
#include "server/rules/schema.hpp"

namespace ambit::codec {

void write_kind(const Kind& kind, wire::Kind& out) {
    out.set_name(kind.name);
    for (const Property& property : kind.properties) {
        wire::PropertySpec& spec = *out.add_properties();
        spec.set_name(property.name);
        spec.set_type(static_cast<wire::PropertySpec::Type>(property.type));
        spec.set_audience(static_cast<wire::PropertySpec::Audience>(property.audience));
        spec.set_precision(property.precision);
        spec.set_max_bytes(property.max_bytes);
    }
    for (const Hitbox& hitbox : kind.hitboxes) {
        wire::Hitbox& box = *out.add_hitboxes();
        box.set_name(hitbox.name);
        box.set_x(hitbox.centre.x);
        box.set_y(hitbox.centre.y);
        box.set_half_length(hitbox.half_size.x);
        box.set_half_width(hitbox.half_size.y);
        box.set_radius(hitbox.radius);
        box.set_angle(hitbox.angle);
    }
}

Kind read_kind(const wire::Kind& in) {
    Kind kind{.name = in.name()};
    for (const wire::PropertySpec& spec : in.properties()) {
        kind.properties.push_back({spec.name(), static_cast<PropertyType>(spec.type()),
                                   static_cast<Audience>(spec.audience()), spec.precision(),
                                   spec.max_bytes()});
    }
    for (const wire::Hitbox& box : in.hitboxes()) {
        kind.hitboxes.push_back({box.name(),
                                 {box.x(), box.y()},
                                 {box.half_length(), box.half_width()},
                                 box.radius(),
                                 box.angle()});
    }
    return kind;
}

void write_value(const Value& value, const Property& property, wire::Property& out) {
    if (rules::is_numeric(property)) {
        out.set_number(static_cast<std::int64_t>(rules::steps_of(value, property)));
    } else {
        out.set_data(value.bytes);
    }
}

std::size_t property_bytes(const Value& value, const Property& property, std::uint32_t index) {
    using namespace protocol;
    std::size_t bytes = optional_number_bytes(wire::Property::kIndexFieldNumber, index);
    if (rules::is_numeric(property)) {
        const auto steps = static_cast<std::int64_t>(rules::steps_of(value, property));
        const auto zigzagged = static_cast<std::uint64_t>((steps << 1) ^ (steps >> 63));
        bytes += optional_number_bytes(wire::Property::kNumberFieldNumber, zigzagged);
    } else if (!value.bytes.empty()) {
        bytes += sized_field_bytes(wire::Property::kDataFieldNumber, value.bytes.size());
    }
    return sized_field_bytes(wire::Entity::kPropertiesFieldNumber, bytes);
}

Value read_value(const wire::Property& in, const Property& property) {
    return rules::is_numeric(property)
               ? Value(rules::number_of(static_cast<double>(in.number()), property))
               : Value(in.data());
}

}  // namespace ambit::codec
