#include <ambit/maps/map_properties.hpp>

#include "server/text/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

namespace ambit {
namespace {

using Type = MapProperty::Type;

// In Tiled's words, since that is where the mistake is mended.
std::string tiled_name_of(Type type) {
    constexpr std::array names{"a string", "a file",    "a bool",  "an int", "a float",
                               "a color",  "an object", "a class", "a list"};
    return names.at(static_cast<std::size_t>(type));
}

bool can_be_read_as(const MapProperty& property, Type wanted) {
    constexpr double most_exact = 0x1p53;
    const bool is_numeric = property.type == Type::integer || property.type == Type::number;
    switch (wanted) {
    case Type::text:
        return property.type == Type::text || property.type == Type::file;
    case Type::number:
        return is_numeric;
    case Type::integer:
        return is_numeric && std::abs(property.number) <= most_exact &&
               property.number == std::floor(property.number);
    case Type::object:
        return (property.type == Type::object || property.type == Type::integer) &&
               property.number >= 0 && property.number <= UINT32_MAX;
    default:
        return property.type == wanted;
    }
}

const MapProperty& required(const MapProperties& properties, std::string_view name, Type wanted) {
    const MapProperty* property = properties.find(name);
    if (property != nullptr && can_be_read_as(*property, wanted)) {
        return *property;
    }
    std::string message = properties.owner().empty() ? "" : properties.owner() + ": ";
    message += "the property " + text::cited(name);
    if (property != nullptr) {
        throw std::invalid_argument(message + " is " + tiled_name_of(property->type) +
                                    ", but must be " + tiled_name_of(wanted));
    }
    std::string names;
    for (const MapProperty& other : properties.all()) {
        names += (names.empty() ? "" : ", ") + text::cited(other.name);
    }
    throw std::invalid_argument(message + " is missing; " +
                                (names.empty() ? "there are none" : "there are " + names));
}

bool comes_before(const MapProperty& property, std::string_view name) {
    return property.name < name;
}

}  // namespace

MapProperties::MapProperties(std::string owner) : owner_(std::move(owner)) {}

void MapProperties::set(MapProperty property) {
    const auto at = std::lower_bound(sorted_.begin(), sorted_.end(), property.name, comes_before);
    if (at != sorted_.end() && at->name == property.name) {
        *at = std::move(property);
    } else {
        sorted_.insert(at, std::move(property));
    }
}

void MapProperties::set_flag(std::string name, bool value) {
    set({.name = std::move(name), .type = Type::flag, .number = value ? 1.0 : 0.0});
}

void MapProperties::set_integer(std::string name, std::int64_t value) {
    set({.name = std::move(name), .type = Type::integer, .number = static_cast<double>(value)});
}

void MapProperties::set_number(std::string name, double value) {
    set({.name = std::move(name), .type = Type::number, .number = value});
}

void MapProperties::set_text(std::string name, std::string value) {
    set({.name = std::move(name), .type = Type::text, .text = std::move(value)});
}

void MapProperties::set_object(std::string name, MapObjectId value) {
    set({.name = std::move(name), .type = Type::object, .number = static_cast<double>(value)});
}

std::span<const MapProperty> MapProperties::all() const {
    return sorted_;
}

const MapProperty* MapProperties::find(std::string_view name) const {
    const auto at = std::lower_bound(sorted_.begin(), sorted_.end(), name, comes_before);
    return at != sorted_.end() && at->name == name ? &*at : nullptr;
}

bool MapProperties::flag(std::string_view name) const {
    return required(*this, name, Type::flag).number != 0;
}

bool MapProperties::flag(std::string_view name, bool fallback) const {
    return has(name) ? flag(name) : fallback;
}

std::int64_t MapProperties::integer(std::string_view name) const {
    return static_cast<std::int64_t>(required(*this, name, Type::integer).number);
}

std::int64_t MapProperties::integer(std::string_view name, std::int64_t fallback) const {
    return has(name) ? integer(name) : fallback;
}

double MapProperties::number(std::string_view name) const {
    return required(*this, name, Type::number).number;
}

double MapProperties::number(std::string_view name, double fallback) const {
    return has(name) ? number(name) : fallback;
}

std::string MapProperties::text(std::string_view name) const {
    return required(*this, name, Type::text).text;
}

std::string MapProperties::text(std::string_view name, std::string_view fallback) const {
    return has(name) ? text(name) : std::string(fallback);
}

std::uint32_t MapProperties::colour(std::string_view name) const {
    return static_cast<std::uint32_t>(required(*this, name, Type::colour).number);
}

std::uint32_t MapProperties::colour(std::string_view name, std::uint32_t fallback) const {
    return has(name) ? colour(name) : fallback;
}

MapObjectId MapProperties::object(std::string_view name) const {
    return static_cast<MapObjectId>(required(*this, name, Type::object).number);
}

MapObjectId MapProperties::object(std::string_view name, MapObjectId fallback) const {
    return has(name) ? object(name) : fallback;
}

const MapProperties& MapProperties::members(std::string_view name) const {
    return required(*this, name, Type::members).members;
}

std::span<const MapProperty> MapProperties::list(std::string_view name) const {
    return required(*this, name, Type::list).items;
}

}  // namespace ambit
