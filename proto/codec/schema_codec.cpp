#include "proto/codec/schema_codec.hpp"

#include "proto/messages.pb.h"

#include <set>
#include <stdexcept>

namespace ambit {

std::optional<std::size_t> Kind::index_of(std::string_view property) const {
    for (std::size_t index = 0; index < properties.size(); ++index) {
        if (properties[index].name == property) {
            return index;
        }
    }
    return std::nullopt;
}

}  // namespace ambit

namespace ambit::rules {
namespace {

bool is_numeric(const Property& property) {
    return property.type == PropertyType::number || property.type == PropertyType::flag;
}

double steps_of(const Value& value, const Property& property) {
    if (property.type == PropertyType::flag) {
        return value.number != 0 ? 1 : 0;
    }
    return std::round(value.number / property.precision);
}

double number_of(double steps, const Property& property) {
    return property.type == PropertyType::number ? steps * property.precision : steps;
}

void check_kind(const Kind& kind) {
    const auto fail = [&](const std::string& cause) {
        throw std::invalid_argument("kind \"" + kind.name + "\": " + cause);
    };
    std::size_t bytes = 0;
    for (const Property& property : kind.properties) {
        if (&kind.properties[*kind.index_of(property.name)] != &property) {
            fail("two properties are named \"" + property.name + "\"");
        }
        if (!(property.precision > 0) || !std::isfinite(property.precision)) {
            fail("the precision of \"" + property.name + "\" must be above 0");
        }
        bytes += is_numeric(property) ? 16 : std::size_t{property.max_bytes} + 8;
    }
    if (kind.properties.size() > Kind::max_properties || bytes > Kind::max_property_bytes) {
        fail("its properties may take " + std::to_string(bytes) + " bytes, and only " +
             std::to_string(Kind::max_property_bytes) +
             " fit a datagram; send large values as events");
    }
    if (!(kind.importance > 0) || !std::isfinite(kind.importance)) {
        fail("its importance must be above 0");
    }
}

}  // namespace

void check_kinds(const std::vector<Kind>& kinds) {
    std::set<std::string_view> names;
    for (const Kind& kind : kinds) {
        if (!names.insert(kind.name).second) {
            throw std::invalid_argument("two kinds are named \"" + kind.name + "\"");
        }
        check_kind(kind);
    }
}

std::string_view objection_to(const Value& value, const Property& property) {
    if (is_numeric(property) ? !value.bytes.empty() : value.number != 0) {
        return "the value is of the wrong type";
    }
    if (value.bytes.size() > property.max_bytes) {
        return "the value is longer than the property's max_bytes";
    }
    // Beyond this a double, and so a JavaScript client, cannot count steps exactly.
    return std::abs(steps_of(value, property)) <= 0x1p53
               ? ""
               : "the value is not a number within 2^53 times the property's precision";
}

Value as_replicated(const Value& value, const Property& property) {
    return is_numeric(property) ? Value(number_of(steps_of(value, property), property)) : value;
}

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
    if (is_numeric(property)) {
        out.set_number(static_cast<std::int64_t>(steps_of(value, property)));
    } else {
        out.set_data(value.bytes);
    }
}

Value read_value(const wire::Property& in, const Property& property) {
    return is_numeric(property) ? Value(number_of(static_cast<double>(in.number()), property))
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

}  // namespace ambit::rules
