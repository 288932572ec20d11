#include "server/rules/schema.hpp"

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

}  // namespace ambit::rules
