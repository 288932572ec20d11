#include "server/inspector/map/map_objects_json.hpp"

#include "server/inspector/number_text.hpp"
#include "server/text/text.hpp"

#include <fmt/format.h>

#include <array>
#include <ostream>

namespace ambit::inspector {
namespace {

template <class Items, class ToJson>
std::string json_of_each(const Items& items, ToJson to_json) {
    std::string json;
    for (const auto& item : items) {
        json += (json.empty() ? "" : ",") + to_json(item);
    }
    return json;
}

std::string properties_json(const MapProperties& properties);

std::string value_json(const MapProperty& property) {
    using Type = MapProperty::Type;
    switch (property.type) {
    case Type::text:
    case Type::file:
        return text::json_string(property.text);
    case Type::flag:
        return property.number != 0 ? "true" : "false";
    case Type::colour:
        return fmt::format(R"("#{:08x}")", static_cast<std::uint32_t>(property.number));
    case Type::members:
        return properties_json(property.members);
    case Type::list:
        return '[' + json_of_each(property.items, value_json) + ']';
    default:
        return fmt::format("{}", property.number);
    }
}

std::string properties_json(const MapProperties& properties) {
    const auto member_json = [](const MapProperty& property) {
        return text::json_string(property.name) + ':' + value_json(property);
    };
    return '{' + json_of_each(properties.all(), member_json) + '}';
}

std::string pair_json(Vec2 pair) {
    return '[' + number_text(pair.x) + ',' + number_text(pair.y) + ']';
}

std::string object_json(const MapObject& object) {
    constexpr std::array shapes{"point",   "rectangle", "ellipse", "capsule",
                                "polygon", "polyline",  "tile",    "text"};
    return fmt::format(
        R"({{"id":{},"name":{},"class":{},"layer":{},"shape":"{}","centre":{},"size":{},)"
        R"("angle":{},"text":{},"visible":{},"is_wall":{},"properties":{}}})",
        object.id, text::json_string(object.name), text::json_string(object.class_name),
        text::json_string(object.layer), shapes.at(static_cast<std::size_t>(object.shape)),
        pair_json(object.centre), pair_json(object.size), number_text(object.angle),
        text::json_string(object.text), object.visible, object.is_wall,
        properties_json(object.properties));
}

}  // namespace

void print_objects(const Map& map, std::ostream& out) {
    out << R"("project":)"
        << (map.project.empty() ? "null" : text::json_string(map.project.string()))
        << R"(,"properties":)" << properties_json(map.properties) << R"(,"objects":[)"
        << json_of_each(map.objects, object_json) << ']';
}

}  // namespace ambit::inspector
