#include "server/maps/layers.hpp"

#include "server/maps/format/document.hpp"
#include "server/maps/limits.hpp"
#include "server/text/text.hpp"

#include <algorithm>

namespace ambit::maps {
namespace {

constexpr Limit name_length{1024, "bytes in a layer's name"};

std::string_view name_of(const Layer& layer) {
    return layer.node.attribute("name").value();
}

void gather(const Layer& group, std::size_t depth, const std::filesystem::path& folder,
            PropertyReader& reader, std::vector<Layer>& out) {
    for (const pugi::xml_node node : group.node.children()) {
        const std::string_view kind = node.name();
        if (kind != "layer" && kind != "objectgroup" && kind != "imagelayer" && kind != "group") {
            continue;
        }
        Layer layer{node, depth > 0 ? group.path + '/' : ""};
        layer.path += name_of(layer);
        const auto place = [&] { return "layer " + text::cited(layer.path); };
        text::within(place, [&] {
            name_length.check(name_of(layer).size());
            limits::layers.check(out.size() + 1);
            limits::nesting.check(kind == "group" ? depth + 1 : depth);
            layer.offset =
                group.offset + Point{number(node, "offsetx", 0), number(node, "offsety", 0)};
            layer.visible = group.visible && is_visible(node, true);
            reader.overlay(group.properties, layer.properties);
            reader.overlay(reader.defaults_of(node.attribute("class").value()), layer.properties);
            reader.read(node, folder, layer.properties);
        });
        out.push_back(layer);
        if (kind == "group") {
            gather(layer, depth + 1, folder, reader, out);
        }
    }
}

bool is_wall_by_convention(const Layer& layer) {
    const std::string name = text::lower_case(text::trimmed(name_of(layer)));
    return name == "collision" || name == "collisions" || name == "wall" || name == "walls" ||
           collides_in(layer.properties).value_or(false);
}

// The exact spelling wins, so that layers whose names differ only in case can be told apart.
void mark_named(std::vector<Layer>& layers, const std::string& wanted) {
    for (const bool exact : {true, false}) {
        const auto matches = [&](std::string_view name) {
            return exact ? name == wanted
                         : text::lower_case(text::trimmed(name)) ==
                               text::lower_case(text::trimmed(wanted));
        };
        bool found = false;
        for (Layer& layer : layers) {
            if (matches(name_of(layer)) || matches(layer.path)) {
                layer.is_wall = true;
                found = true;
            }
        }
        if (found) {
            return;
        }
    }
    throw std::invalid_argument("world.wall_layers names " + text::cited(wanted) +
                                ", but the map has no such layer; " + list_layers(layers));
}

}  // namespace

std::vector<Layer> read_layers(pugi::xml_node map, const std::vector<std::string>& wall_layers,
                               const std::filesystem::path& folder, PropertyReader& reader) {
    std::vector<Layer> layers;
    gather({map}, 0, folder, reader, layers);
    for (const std::string& wanted : wall_layers) {
        mark_named(layers, wanted);
    }
    std::vector<pugi::xml_node> walls;
    for (Layer& layer : layers) {
        layer.is_wall = layer.is_wall || (wall_layers.empty() && is_wall_by_convention(layer)) ||
                        std::find(walls.begin(), walls.end(), layer.node.parent()) != walls.end();
        if (layer.is_wall) {
            walls.push_back(layer.node);
        }
    }
    return layers;
}

std::string list_layers(const std::vector<Layer>& layers) {
    std::string list;
    for (const Layer& layer : layers) {
        list += list.empty() ? "its layers are " : ", ";
        list += text::cited(layer.path);
    }
    return list.empty() ? "it has no layers" : list;
}

}  // namespace ambit::maps
