#include "proto/codec/schema_codec.hpp"

#include "proto/field_bytes.hpp"
#include "server/rules/schema.hpp"
#include "server/spatial/shapes.hpp"

namespace ambit::codec {
namespace {

/// These two serve a kind and a posture alike.
void write_shape(const auto& shape, auto& out) {
    out.set_eye_height(shape.eye_height);
    for (const auto& [name, pose, half, radius] : shape.hitboxes3) {
        const auto& [at, turn] = pose;
        wire::Hitbox3& box = *out.add_hitboxes3();
        box.set_name(name);
        for (const float number :
             {at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w, half.x, half.y, half.z, radius}) {
            box.add_numbers(number);
        }
    }
}

bool read_shape(const auto& in, auto& shape) {
    shape.eye_height = in.eye_height();
    for (const wire::Hitbox3& box : in.hitboxes3()) {
        const auto& n = box.numbers();
        if (n.size() != 11) {
            return false;
        }
        shape.hitboxes3.push_back({box.name(),
                                   {{n[0], n[1], n[2]}, {n[3], n[4], n[5], n[6]}},
                                   {n[7], n[8], n[9]},
                                   n[10]});
    }
    return true;
}

}  // namespace

void write_kind(const Kind& kind, bool has_height, wire::Kind& out) {
    out.set_name(kind.name);
    for (const Property& property : kind.properties) {
        wire::PropertySpec& spec = *out.add_properties();
        spec.set_name(property.name);
        spec.set_type(static_cast<wire::PropertySpec::Type>(property.type));
        spec.set_audience(static_cast<wire::PropertySpec::Audience>(property.audience));
        spec.set_precision(property.precision);
        spec.set_max_bytes(property.max_bytes);
        spec.set_max_entries(property.max_entries);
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
    out.set_solid_radius(kind.solid_radius);
    if (kind.deck) {
        write_box(*kind.deck, *out.mutable_deck());
    }
    if (kind.flight) {
        wire::Flight& flight = *out.mutable_flight();
        flight.set_speed(kind.flight->speed);
        flight.set_range(kind.flight->range);
        flight.set_radius(kind.flight->radius);
        flight.mutable_targets()->Assign(kind.flight->targets.begin(), kind.flight->targets.end());
    }
    for (const Posture& posture : kind.postures) {
        wire::Posture& written = *out.add_postures();
        written.set_name(posture.name);
        write_shape(posture, written);
    }
    if (has_height) {
        write_shape(kind, out);
        out.set_height(kind.height);
        out.set_tumbles(kind.tumbles);
    }
}

std::optional<Kind> read_kind(const wire::Kind& in) {
    Kind kind{.name = in.name()};
    for (const wire::PropertySpec& spec : in.properties()) {
        kind.properties.push_back({spec.name(), static_cast<PropertyType>(spec.type()),
                                   static_cast<Audience>(spec.audience()), spec.precision(),
                                   spec.max_bytes(),
                                   std::min(spec.max_entries(), Property::most_entries)});
    }
    for (const wire::Hitbox& box : in.hitboxes()) {
        kind.hitboxes.push_back({box.name(),
                                 {box.x(), box.y()},
                                 {box.half_length(), box.half_width()},
                                 box.radius(),
                                 box.angle()});
    }
    kind.solid_radius = in.solid_radius();
    kind.deck = read_box(in.deck());
    if (const wire::Flight& flight = in.flight(); in.has_flight()) {
        kind.flight = {flight.speed(),
                       flight.range(),
                       flight.radius(),
                       {flight.targets().begin(), flight.targets().end()}};
    }
    kind.height = in.height() != 0 ? in.height() : kind.height;
    kind.tumbles = in.tumbles();
    bool is_whole = read_shape(in, kind);
    for (const wire::Posture& posture : in.postures()) {
        is_whole =
            read_shape(posture, kind.postures.emplace_back(Posture{posture.name()})) && is_whole;
    }
    return is_whole && rules::objection_to_body(kind).empty() ? std::optional(std::move(kind))
                                                              : std::nullopt;
}

void write_box(const Box& box, google::protobuf::RepeatedField<float>& out) {
    for (const float value : {box.min.x, box.min.y, box.max.x, box.max.y}) {
        out.Add(value);
    }
}

std::optional<Box> read_box(const google::protobuf::RepeatedField<float>& in) {
    if (in.size() != 4) {
        return std::nullopt;
    }
    const Box box{{in[0], in[1]}, {in[2], in[3]}};
    return spatial::check(box) == Status::ok ? std::optional(box) : std::nullopt;
}

void write_key(const EntryKey& key, wire::EntryChanges::Entry& out) {
    if (key.is_text) {
        out.set_text(key.text);
    } else {
        out.set_number(key.number);
    }
}

EntryKey read_key(const wire::EntryChanges::Entry& in) {
    return in.key_case() == wire::EntryChanges::Entry::kText ? EntryKey(in.text())
                                                             : EntryKey(in.number());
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
