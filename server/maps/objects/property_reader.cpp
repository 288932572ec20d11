#include "server/maps/objects/property_reader.hpp"

#include "server/maps/format/document.hpp"
#include "server/maps/limits.hpp"
#include "server/text/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace ambit::maps {
namespace {

using Type = MapProperty::Type;

// A type from a later Tiled is read as a string.
Type type_called(std::string_view name) {
    constexpr std::array<std::pair<std::string_view, Type>, 8> types{{
        {"file", Type::file},
        {"bool", Type::flag},
        {"int", Type::integer},
        {"float", Type::number},
        {"color", Type::colour},
        {"object", Type::object},
        {"class", Type::members},
        {"list", Type::list},
    }};
    const auto found = std::ranges::find(types, name, [](const auto& type) { return type.first; });
    return found != types.end() ? found->second : Type::text;
}

// #AARRGGBB, or #RRGGBB for an opaque one.
std::optional<double> to_colour(std::string_view value) {
    value.remove_prefix(value.starts_with('#') ? 1 : 0);
    std::uint32_t colour = 0;
    const char* end = value.data() + value.size();
    if ((value.size() != 6 && value.size() != 8) ||
        std::from_chars(value.data(), value.data() + value.size(), colour, 16).ptr != end) {
        return std::nullopt;
    }
    return value.size() == 6 ? colour | 0xFF000000U : colour;
}

std::optional<double> number_of(Type type, std::string_view value) {
    if (value.empty()) {
        return 0;
    }
    const std::optional<double> number = text::to_number(value);
    const bool is_whole = number && *number == std::floor(*number);
    switch (type) {
    case Type::flag:
        if (is_true(value) || number == 0.0 || text::lower_case(value) == "false") {
            return is_true(value) ? 1 : 0;
        }
        return std::nullopt;
    case Type::colour:
        return to_colour(value);
    case Type::integer:
        return is_whole ? number : std::nullopt;
    case Type::object:
        return is_whole && *number >= 0 && *number <= UINT32_MAX ? number : std::nullopt;
    default:
        return number;
    }
}

std::string joined(const std::filesystem::path& folder, const std::string& path) {
    const bool is_url = path.find("://") != std::string::npos;
    return path.empty() || is_url ? path : (folder / path).lexically_normal().generic_string();
}

std::size_t bytes_of(const MapProperty& property) {
    return sizeof(property) + property.name.size() + property.custom_type.size() +
           property.text.size() + property.members.owner().size();
}

void put(MapProperty property, MapProperties& onto) {
    onto.set(std::move(property));
    limits::properties.check(onto.all().size());
}

}  // namespace

void PropertyReader::use_project(pugi::xml_node project, const std::filesystem::path& folder) {
    project_folder_ = folder;
    for (const pugi::xml_node node : project.children("class")) {
        classes_[std::string(text::trimmed(node.attribute("name").value()))] = {node};
    }
}

void PropertyReader::read(pugi::xml_node node, const std::filesystem::path& folder,
                          MapProperties& onto) {
    for (const pugi::xml_node element : node.child("properties").children("property")) {
        put(copy_of(read_one(element, folder, nullptr), onto.owner()), onto);
    }
}

void PropertyReader::overlay(const MapProperties& from, MapProperties& onto) {
    for (const MapProperty& property : from.all()) {
        put(copy_of(property, onto.owner()), onto);
    }
}

const MapProperties& PropertyReader::defaults_of(std::string_view class_name) {
    const auto found = classes_.find(class_name);
    if (found == classes_.end()) {
        return none_;
    }
    Class& known = found->second;
    if (!known.defaults) {
        MapProperties defaults;
        read(known.node, project_folder_, defaults);
        known.defaults = std::move(defaults);
    }
    return *known.defaults;
}

void PropertyReader::count_bytes(std::size_t bytes) {
    bytes_ += bytes;
    limits::object_bytes.check(bytes_);
}

// `declared` is the member's default, if it is a member of a known class.
MapProperty PropertyReader::read_one(pugi::xml_node node, const std::filesystem::path& folder,
                                     const MapProperty* declared) {
    limits::property_nesting.check(++depth_);
    MapProperty property{.name = node.attribute("name").value(),
                         .type = type_called(node.attribute("type").value()),
                         .custom_type = node.attribute("propertytype").value()};
    if (declared != nullptr && node.attribute(guessed_type)) {
        property.type = declared->type;
        property.custom_type = declared->custom_type;
    }
    if (property.type == Type::members) {
        // A file holds only the members that differ from the class's defaults.
        const bool is_as_declared = declared != nullptr && declared->type == Type::members &&
                                    declared->custom_type == property.custom_type;
        const MapProperties& defaults =
            is_as_declared ? declared->members : defaults_of(property.custom_type);
        overlay(defaults, property.members);
        for (const pugi::xml_node member : node.child("properties").children("property")) {
            const MapProperty* usual = defaults.find(member.attribute("name").value());
            put(read_one(member, folder, usual), property.members);
        }
    } else if (property.type == Type::list) {
        for (const pugi::xml_node item : node.children("item")) {
            property.items.push_back(read_one(item, folder, nullptr));
        }
    } else {
        read_value(node, folder, property);
    }
    count_bytes(bytes_of(property));
    --depth_;
    return property;
}

void PropertyReader::read_value(pugi::xml_node node, const std::filesystem::path& folder,
                                MapProperty& out) {
    // A string of several lines is the element's content.
    const std::string value = node.attribute("value").as_string(node.child_value());
    if (out.type == Type::text || out.type == Type::file) {
        out.text = out.type == Type::file ? joined(folder, value) : value;
    } else if (const std::optional<double> number = number_of(out.type, text::trimmed(value))) {
        out.number = *number;
    } else {
        // The game may never ask for it, so the map still loads.
        out.type = Type::text;
        out.text = value;
        if (!warning_) {
            warning_ =
                "a property whose value does not fit its type is read as a string; the "
                "first is " +
                text::cited(out.name) + ", which is " + text::cited(value);
        }
    }
}

MapProperty PropertyReader::copy_of(const MapProperty& property, const std::string& owner) {
    limits::property_nesting.check(++depth_);
    MapProperty copy{property.name, property.type, property.custom_type, property.text,
                     property.number};
    if (property.type == Type::members || property.type == Type::list) {
        const std::string inner =
            owner + (property.name.empty() ? "" : ": in " + text::cited(property.name));
        copy.members = MapProperties(inner);
        overlay(property.members, copy.members);
        for (const MapProperty& item : property.items) {
            const std::string place = ": item " + std::to_string(copy.items.size());
            copy.items.push_back(copy_of(item, inner + place));
        }
    }
    count_bytes(bytes_of(copy));
    --depth_;
    return copy;
}

std::optional<bool> collides_in(const MapProperties& properties) {
    for (const MapProperty& property : properties.all()) {
        if (text::lower_case(text::trimmed(property.name)) == "collides") {
            return property.number == 1 || is_true(property.text);
        }
    }
    return std::nullopt;
}

}  // namespace ambit::maps
