#include "server/maps/format/document.hpp"
#include "server/maps/limits.hpp"
#include "server/text/text.hpp"

#include <nlohmann/json.hpp>

#include <array>
#include <charconv>

namespace ambit::maps {
namespace {

using Json = nlohmann::json;
using Node = pugi::xml_node;

// A list or an object becomes its kind, for the message that says that it is not a number.
std::string text_of(const Json& value) {
    if (value.is_string()) {
        return value.get<std::string>();
    }
    return value.is_structured() ? value.type_name() : value.dump();
}

const Json* member(const Json& parent, const char* key) {
    const auto found = parent.find(key);
    return found == parent.end() || found->is_null() ? nullptr : &*found;
}

std::string text_at(const Json& parent, const char* key) {
    const Json* value = member(parent, key);
    return value != nullptr ? text_of(*value) : "";
}

template <class Visit>
void for_each(const Json& parent, const char* key, const Visit& visit) {
    const Json* list = member(parent, key);
    if (list == nullptr) {
        return;
    }
    if (!list->is_array()) {
        throw std::invalid_argument(text::cited(key) + " must be a list");
    }
    for (const Json& item : *list) {
        visit(item);
    }
}

void set(Node node, const std::string& name, const std::string& value) {
    node.append_attribute(name.c_str()).set_value(value.c_str());
}

Node add(Node parent, const char* name, const Json& source) {
    if (!source.is_object()) {
        throw std::invalid_argument(text::cited(name) + " must be an object, not " +
                                    text::cited(text_of(source)));
    }
    Node node = parent.append_child(name);
    for (const auto& [key, value] : source.get_ref<const Json::object_t&>()) {
        if (value.is_null()) {
            set(node.append_child(null_member), "name", key);
        } else if (key != "data") {
            set(node, key, text_of(value));
        }
    }
    return node;
}

const char* type_suggested_by(const Json& value) {
    if (value.is_structured()) {
        return value.is_object() ? "class" : "list";
    }
    if (value.is_number()) {
        return value.is_number_float() ? "float" : "int";
    }
    return value.is_boolean() ? "bool" : "string";
}

void add_properties(Node node, const Json& properties, std::size_t depth = 0);
void add_typed(Node parent, const char* name, const Json& property, std::size_t depth);

void add_value(Node node, const Json& value, std::size_t depth) {
    limits::property_nesting.check(depth);
    if (!node.attribute("type")) {
        set(node, "type", type_suggested_by(value));
        set(node, guessed_type, "true");
    }
    if (value.is_object()) {
        add_properties(node, value, depth + 1);
    } else if (value.is_array()) {
        for (const Json& item : value) {
            if (item.contains("value")) {
                add_typed(node, "item", item, depth + 1);
            } else {
                add_value(node.append_child("item"), item, depth + 1);
            }
        }
    } else if (!value.is_null() && !node.attribute("value")) {
        set(node, "value", text_of(value));
    }
}

void add_typed(Node parent, const char* name, const Json& property, std::size_t depth) {
    const Node node = add(parent, name, property);
    // A project spells it so.
    if (const Json* type = member(property, "propertyType")) {
        set(node, "propertytype", text_of(*type));
    }
    if (const Json* value = member(property, "value")) {
        add_value(node, *value, depth);
    }
}

// A class's members are an object keyed by name, as all properties were before Tiled 1.2.
void add_properties(Node node, const Json& properties, std::size_t depth) {
    Node list = node.append_child("properties");
    for (const auto& item : properties.items()) {
        if (!properties.is_object()) {
            add_typed(list, "property", item.value(), depth);
        } else if (!item.value().is_null()) {
            const Node property = list.append_child("property");
            set(property, "name", item.key());
            add_value(property, item.value(), depth);
        }
    }
}

Node add_with_properties(Node parent, const char* name, const Json& source) {
    const Node node = add(parent, name, source);
    if (const Json* properties = member(source, "properties")) {
        add_properties(node, *properties);
    }
    return node;
}

void add_object(Node parent, const Json& object) {
    Node node = add_with_properties(parent, "object", object);
    for (const char* shape : {"ellipse", "capsule", "point"}) {
        if (is_true(text_at(object, shape))) {
            node.append_child(shape);
        }
    }
    if (const Json* text = member(object, "text")) {
        node.append_child("text").text().set(text_at(*text, "text").c_str());
    }
    for (const char* shape : {"polygon", "polyline"}) {
        if (member(object, shape) != nullptr) {
            std::string points;
            for_each(object, shape, [&](const Json& point) {
                points += text_at(point, "x") + ',' + text_at(point, "y") + ' ';
            });
            set(node.append_child(shape), "points", points);
        }
    }
}

void add_cells(Node node, const Json& owner) {
    const Json* data = member(owner, "data");
    if (data != nullptr && data->is_string()) {
        node.text().set(data->get_ref<const std::string&>().c_str());
        return;
    }
    std::string csv;
    std::array<char, 20> digits{};
    for_each(owner, "data", [&](const Json& cell) {
        if (cell.is_number_unsigned()) {
            const auto gid = cell.get<std::uint64_t>();
            csv.append(digits.data(), std::to_chars(digits.begin(), digits.end(), gid).ptr);
        } else {
            csv += text_of(cell);
        }
        csv += ',';
    });
    node.text().set(csv.c_str());
}

void add_data(Node node, const Json& layer) {
    const Node data = node.append_child("data");
    const std::string encoding = text_at(layer, "encoding");
    set(data, "encoding", encoding.empty() ? "csv" : encoding);
    set(data, "compression", text_at(layer, "compression"));
    add_cells(data, layer);
    for_each(layer, "chunks",
             [&](const Json& chunk) { add_cells(add(data, "chunk", chunk), chunk); });
}

void add_layers(Node parent, const Json& group, std::size_t depth) {
    limits::nesting.check(depth);
    for_each(group, "layers", [&](const Json& layer) {
        const auto place = [&] { return "layer " + text::cited(text_at(layer, "name")); };
        const std::string type = text_at(layer, "type");
        const Node node = text::within(place, [&] {
            if (type != "tilelayer" && type != "objectgroup" && type != "imagelayer" &&
                type != "group") {
                throw std::invalid_argument("its type is " + text::cited(type) +
                                            ", not tilelayer, objectgroup, imagelayer or group");
            }
            const bool tiles = type == "tilelayer";
            const Node added = add_with_properties(parent, tiles ? "layer" : type.c_str(), layer);
            if (tiles) {
                add_data(added, layer);
            }
            for_each(layer, "objects", [&](const Json& object) { add_object(added, object); });
            return added;
        });
        if (type == "group") {
            add_layers(node, layer, depth + 1);
        }
    });
}

Node add_tile(Node tileset, const Json& tile) {
    Node node = add_with_properties(tileset, "tile", tile);
    if (member(tile, "imagewidth") != nullptr) {
        const Node image = node.append_child("image");
        set(image, "width", text_at(tile, "imagewidth"));
        set(image, "height", text_at(tile, "imageheight"));
    }
    if (const Json* shapes = member(tile, "objectgroup")) {
        const Node group = add(node, "objectgroup", *shapes);
        for_each(*shapes, "objects", [&](const Json& object) { add_object(group, object); });
    }
    return node;
}

// Before Tiled 1.2, tiles were an object keyed by id.
void add_tileset(Node parent, const Json& tileset) {
    Node node = add(parent, "tileset", tileset);
    if (const Json* offset = member(tileset, "tileoffset")) {
        add(node, "tileoffset", *offset);
    }
    if (const Json* tiles = member(tileset, "tiles")) {
        for (const auto& item : tiles->items()) {
            const Node tile = add_tile(node, item.value());
            if (tiles->is_object()) {
                set(tile, "id", item.key());
            }
        }
    }
    if (const Json* properties = member(tileset, "tileproperties")) {
        for (const auto& item : properties->items()) {
            const Node tile = node.append_child("tile");
            set(tile, "id", item.key());
            add_properties(tile, item.value());
        }
    }
}

// Tiled has no XML form of a project, so this one is ours. Enums need no restating, since their
// values are stored as strings or numbers.
void add_project(Node parent, const Json& project) {
    Node node = parent.append_child("project");
    for_each(project, "propertyTypes", [&](const Json& type) {
        if (const Json* members = member(type, "members")) {
            add_properties(add(node, "class", type), *members);
        }
    });
}

Json parse(std::string_view text) {
    try {
        return Json::parse(text, nullptr, true, /*ignore_comments=*/true);
    } catch (const Json::exception& error) {
        // The library's message starts with its own error number, and ends with unbounded input.
        std::string_view cause = error.what();
        cause.remove_prefix(cause.find(' ') + 1);
        throw std::invalid_argument("broken JSON: " +
                                    text::excerpt(cause.substr(0, cause.find("; last read"))));
    }
}

}  // namespace

void restate_json(std::string_view text, std::string_view kind, pugi::xml_document& out) {
    const Json file = parse(text);
    const bool has_type = member(file, "type") != nullptr;
    if (!has_type && kind == "map" && !file.contains("tilewidth")) {
        throw std::invalid_argument(
            "This is not a Tiled map: it has no \"type\" and no \"tilewidth\". Export it as a "
            ".tmj or .tmx file");
    }
    const std::string type = has_type ? text_at(file, "type") : std::string(kind);
    if (type == "tileset") {
        add_tileset(out.root(), file);
        return;
    }
    if (type == "project") {
        add_project(out.root(), file);
        return;
    }
    const Node root = add_with_properties(out.root(), type.c_str(), file);
    for_each(file, "tilesets", [&](const Json& tileset) { add_tileset(root, tileset); });
    add_layers(root, file, 0);
    if (const Json* tileset = member(file, "tileset")) {
        add_tileset(root, *tileset);
    }
    if (const Json* object = member(file, "object")) {
        add_object(root, *object);
    }
}

}  // namespace ambit::maps
