#include "proto/codec/schema_codec.hpp"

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

Value read_value(const wire::Property& in, const Property& property) {
    return rules::is_numeric(property)
               ? Value(rules::number_of(static_cast<double>(in.number()), property))
               : Value(in.data());
}

void write_wall(WallId id, const Wall* wall, wire::WallChanges& out) {
    wire::WallChanges::Wall& written = *out.add_walls();
    written.set_id(id);
    if (wall != nullptr) {
        for (const Vec2 point : wall->points) {
            written.add_points(point.x);
            written.add_points(point.y);
        }
        written.set_solid(wall->solid);
        written.set_space(wall->space);
    }
}

bool read_walls(const wire::WallChanges& in, Walls& walls) {
    for (const wire::WallChanges::Wall& change : in.walls()) {
        static_cast<void>(walls.remove(change.id()));
        Wall wall{{}, change.solid(), change.space()};
        for (int at = 0; at + 1 < change.points_size(); at += 2) {
            wall.points.push_back({change.points(at), change.points(at + 1)});
        }
        if (!wall.points.empty() && walls.add(change.id(), wall) != Status::ok) {
            return false;
        }
    }
    return true;
}

}  // namespace ambit::codec
