#include "server/maps/assets.hpp"

#include "server/maps/format/document.hpp"
#include "server/maps/limits.hpp"
#include "server/text/text.hpp"

namespace ambit::maps {
namespace {

constexpr Limit path_length{4096, "bytes in a path"};

// A tileset that is part of Tiled itself, such as ":/automap-tiles.tsx". None has a wall.
bool is_built_in(std::string_view name) {
    return name.starts_with(":/") || name.starts_with("qrc:/");
}

std::filesystem::path resolve(const std::filesystem::path& folder, std::string_view name) {
    path_length.check(name.size());
    return is_built_in(name) ? name : (folder / name).lexically_normal();
}

Gid first_gid_of(pugi::xml_node tileset) {
    return static_cast<Gid>(whole(tileset, "firstgid", 1, tile_number_bits));
}

}  // namespace

Assets::Assets(pugi::xml_node map, const Path& file, std::size_t map_bytes, Point cell,
               const Path& project, const MapFileReader& read)
    : read_(read), folder_(file.parent_path()), cell_(cell), bytes_read_(map_bytes) {
    if (!project.empty()) {
        text::within([&] { return "project " + text::escaped(project.string()); },
                     [&] { project_.emplace(fetch(project), "project"); });
        properties_.use_project(project_->root(), project.parent_path());
    }
    for (const pugi::xml_node node : map.children("tileset")) {
        const char* source = node.attribute("source").value();
        const auto place = [&] {
            return "tileset " + text::cited(node.attribute("name").as_string(source));
        };
        const Gid first = text::within(place, [&] { return first_gid_of(node); });
        // A tileset with no tiles shares its first id with the next, which then takes its place.
        if (*source != 0) {
            by_first_gid_[first] = &tileset_at(resolve(folder_, source));
        } else {
            embedded_.push_back(text::within(place, [&] { return parse_tileset(node, folder_); }));
            by_first_gid_[first] = &embedded_.back();
        }
    }
}

PlacedTile Assets::tile(Gid gid) const {
    const Gid number = gid & tile_number_bits;
    auto found = by_first_gid_.upper_bound(number);
    if (found == by_first_gid_.begin()) {
        return {no_tileset_, number, gid, cell_};
    }
    --found;
    return {*found->second, number - found->first, gid, cell_};
}

Assets::Instance Assets::instance(pugi::xml_node node) {
    const Template& base = template_of(node, folder_);
    Instance instance{node.attribute("id").as_uint(), read_object(node, base.object),
                      read_details(node, folder_, base.details, properties_)};
    const Gid gid = instance.object.gid;
    const Gid number = gid & tile_number_bits;
    if (number == 0) {
        return instance;
    }
    if (node.attribute("gid")) {
        instance.tile = tile(gid);
    } else if (base.tileset.empty() || number < base.first_gid) {
        throw std::invalid_argument("its template has a tile, but no tileset that holds it");
    } else {
        instance.tile.emplace(tileset_at(base.tileset), number - base.first_gid, gid, cell_);
    }
    if (instance.details.class_name.empty()) {
        instance.details.class_name = instance.tile->tile().class_name;
    }
    return instance;
}

std::string Assets::fetch(const Path& file) {
    limits::files.check(++files_read_);
    if (!read_) {
        throw std::invalid_argument("cannot be read: parse_map was given no reader");
    }
    std::string bytes = read_(file);
    bytes_read_ += bytes.size();
    limits::bytes.check(bytes_read_);
    return bytes;
}

Tileset Assets::parse_tileset(pugi::xml_node node, const Path& folder) {
    return read_tileset(node, folder, properties_, [&](pugi::xml_node shape) {
        const Template& base = template_of(shape, folder);
        const Details details = read_details(shape, folder, base.details, properties_);
        TileShape read{read_object(shape, base.object)};
        properties_.overlay(properties_.defaults_of(details.class_name), read.properties);
        properties_.overlay(details.properties, read.properties);
        return read;
    });
}

const Tileset& Assets::tileset_at(const Path& file) {
    if (is_built_in(file.generic_string())) {
        return built_in_;
    }
    if (!external_.contains(file)) {
        const auto place = [&] { return "tileset " + text::escaped(file.string()); };
        text::within(place, [&] {
            const Document document(fetch(file), "tileset");
            external_.emplace(file, parse_tileset(document.root(), file.parent_path()));
        });
    }
    return external_.at(file);
}

const Assets::Template& Assets::template_of(pugi::xml_node object, const Path& folder) {
    const char* name = object.attribute("template").value();
    if (*name == 0) {
        return no_template_;
    }
    const Path file = resolve(folder, name);
    if (!templates_.contains(file)) {
        const auto place = [&] { return "template " + text::escaped(file.string()); };
        text::within(place, [&] {
            const Document document(fetch(file), "template");
            const pugi::xml_node node = document.root().child("object");
            if (!node) {
                throw std::invalid_argument("it holds no object");
            }
            Template found{read_object(node),
                           read_details(node, file.parent_path(), {}, properties_)};
            if (const pugi::xml_node tileset = document.root().child("tileset")) {
                found.tileset = resolve(file.parent_path(), tileset.attribute("source").value());
                found.first_gid = first_gid_of(tileset);
            }
            templates_.emplace(file, std::move(found));
        });
    }
    return templates_.at(file);
}

}  // namespace ambit::maps
