#include <ambit/maps/map.hpp>

#include "server/maps/assets.hpp"
#include "server/maps/format/document.hpp"
#include "server/maps/layers.hpp"
#include "server/maps/limits.hpp"
#include "server/maps/map_builder.hpp"
#include "server/maps/map_files.hpp"
#include "server/maps/objects/describe.hpp"
#include "server/text/text.hpp"

#include <set>
#include <unordered_map>

namespace ambit::maps {
namespace {

using Node = pugi::xml_node;

// A map that was cut from one large picture has a different tile in every cell.
constexpr std::size_t max_cached_stamps = 1U << 16U;

std::int32_t cells_at(Node node, const char* name, std::int32_t least,
                      std::optional<std::int64_t> fallback = {}) {
    return static_cast<std::int32_t>(whole(node, name, least, max_cell, fallback));
}

Point cell_size_of(Node map) {
    const std::string_view orientation = map.attribute("orientation").as_string("orthogonal");
    if (orientation != "orthogonal") {
        throw std::invalid_argument("the orientation is " + text::cited(orientation) +
                                    ", but only orthogonal maps are supported");
    }
    return {static_cast<double>(cells_at(map, "tilewidth", 1)),
            static_cast<double>(cells_at(map, "tileheight", 1))};
}

Point centre_of(const Outline& outline) {
    const auto [min, max] = extent_of(outline);
    return (min + max) * 0.5;
}

// Walks the layers, and decides which tiles and objects are walls.
class MapReader {
public:
    MapReader(Node root, const std::filesystem::path& file, std::size_t bytes,
              const MapOptions& options, const MapFileReader& read)
        : root_(root),
          cell_(cell_size_of(root)),
          infinite_(is_true(root.attribute("infinite").value())),
          by_convention_(options.wall_layers.empty()),
          file_(file),
          file_name_(text::escaped(file.string())),
          assets_(root, file, bytes, cell_, options.project, read),
          layers_(read_layers(root, options.wall_layers, file.parent_path(), assets_.properties())),
          builder_(cell_, options) {}

    Map read() {
        if (!infinite_) {
            cover_declared_size();
        }
        for (const Layer& layer : layers_) {
            text::within([&] { return "layer " + text::cited(layer.path); },
                         [&] { read_layer(layer); });
        }
        Map map = builder_.finish();
        map.bounds = infinite_ ? bounds_around(map) : *bounds_;
        map.objects = std::move(objects_);
        map.properties = own_properties();
        if (const auto& warning = assets_.properties().warning()) {
            warnings_.push_back(*warning);
        }
        if (map.walls.empty()) {
            warnings_.push_back("the map has no walls; " + list_layers(layers_) +
                                "; call one \"walls\", or list some in world.wall_layers");
        }
        const auto outside = std::count_if(map.spawns.begin(), map.spawns.end(),
                                           [&](Vec2 at) { return !map.bounds.contains(at); });
        if (outside > 0) {
            warnings_.push_back("spawn points outside the map: " + std::to_string(outside));
        }
        map.warnings = std::move(warnings_);
        if (builder_.has_ignored_heights()) {
            map.warnings.push_back(
                file_name_ +
                ": it is read as a flat map, so its walls' \"base\" and \"top\" are ignored");
        }
        return map;
    }

private:
    MapProperties own_properties() {
        PropertyReader& reader = assets_.properties();
        MapProperties properties(file_name_);
        reader.overlay(reader.defaults_of(root_.attribute("class").value()), properties);
        reader.read(root_, file_.parent_path(), properties);
        return properties;
    }

    void read_layer(const Layer& layer) {
        if (layer.node.name() == std::string_view("layer")) {
            read_tiles(layer);
        } else if (layer.node.name() == std::string_view("imagelayer") && layer.is_wall) {
            warn_once(layer, "an image cannot be a wall", "");
        }
        for (const Node object : layer.node.children("object")) {
            text::within([&] { return label_of(object); }, [&] { read_instance(layer, object); });
        }
    }

    void read_tiles(const Layer& layer) {
        stamps_.clear();
        const Point shift{number(layer.node, "x", 0), number(layer.node, "y", 0)};
        const MapBuilder::Grid grid = builder_.grid(layer.offset + shift * cell_);
        const Node data = layer.node.child("data");
        const bool has_cells =
            !text::trimmed(data.child_value()).empty() || !data.child("tile").empty();
        if (!data.child("chunk") && (has_cells || !infinite_)) {
            const auto side = [&](const char* name) {
                return cells_at(layer.node.attribute(name) ? layer.node : root_, name, 0);
            };
            read_block(layer, grid, data, {.right = side("width"), .bottom = side("height")});
        }
        for (const Node chunk : data.children("chunk")) {
            const std::int32_t x = cells_at(chunk, "x", -max_cell);
            const std::int32_t y = cells_at(chunk, "y", -max_cell);
            const auto place = [&] {
                return "chunk at " + std::to_string(x) + "," + std::to_string(y);
            };
            text::within(place, [&] {
                const std::int32_t width = cells_at(chunk, "width", 1);
                const std::int32_t height = cells_at(chunk, "height", 1);
                read_block(layer, grid, chunk, {x, x + width, y, y + height});
            });
        }
    }

    void read_block(const Layer& layer, const MapBuilder::Grid& grid, Node holder, CellBox box) {
        const std::size_t count = static_cast<std::size_t>(box.right - box.left) *
                                  static_cast<std::size_t>(box.bottom - box.top);
        limits::layer_cells.check(count);
        cells_read_ += count;
        limits::cells.check(cells_read_);
        const Node data = holder.name() == std::string_view("chunk") ? holder.parent() : holder;
        const std::vector<Gid> cells = read_cells(data, holder, count);
        if (cells.empty()) {
            return;
        }
        if (infinite_) {
            cover(box, grid.offset);
        }
        auto next = cells.begin();
        for (std::int32_t row = box.top; row < box.bottom; ++row) {
            for (std::int32_t column = box.left; column < box.right; ++column) {
                if (const Gid gid = *next++; (gid & tile_number_bits) != 0) {
                    builder_.add_tile(stamp_of(layer, grid, gid), grid, column, row);
                }
            }
        }
    }

    const Stamp& stamp_of(const Layer& layer, const MapBuilder::Grid& grid, Gid gid) {
        if (const auto found = stamps_.find(gid); found != stamps_.end()) {
            return found->second;
        }
        if (stamps_.size() == max_cached_stamps) {
            stamps_.clear();
        }
        const PlacedTile placed = assets_.tile(gid);
        check_known(layer, placed, gid);
        const Tile& tile = placed.tile();
        if (!is_wall(layer, tile.class_name, std::nullopt, tile)) {
            return stamps_[gid] = {};
        }
        check_shapes(layer, tile, gid);
        const auto place = [&] { return "tile " + std::to_string(gid & tile_number_bits); };
        return stamps_[gid] = text::within(place, [&] {
                   return builder_.stamp(placed, grid,
                                         inherited_heights(layer, tile.class_name, tile));
               });
    }

    Heights inherited_heights(const Layer& layer, const std::string& class_name, const Tile& tile) {
        return builder_.heights_of(tile.properties)
            .over(builder_.heights_of(assets_.properties().defaults_of(class_name)))
            .over(builder_.heights_of(layer.properties));
    }

    // `collides` is an object's own word, or its template's. One with no tile passes a plain tile.
    bool is_wall(const Layer& layer, const std::string& class_name, std::optional<bool> collides,
                 const Tile& tile) {
        if (layer.is_wall || !by_convention_) {
            return layer.is_wall;
        }
        collides = collides ? collides : collides_in(tile.properties);
        collides = collides ? collides : collides_in(assets_.properties().defaults_of(class_name));
        return collides.value_or(false) || text::lower_case(class_name) == "wall" ||
               !tile.shapes.empty();
    }

    void read_instance(const Layer& layer, Node node) {
        Assets::Instance instance = assets_.instance(node);
        const bool is_in_walls = add_wall_or_spawn(layer, node, instance);
        objects_.push_back(describe_object(std::move(instance), layer, file_name_, builder_,
                                           assets_.properties()));
        objects_.back().is_wall = is_in_walls;
        objects_.back().has_height = builder_.has_height();
    }

    // True if it added a wall.
    bool add_wall_or_spawn(const Layer& layer, Node node, const Assets::Instance& instance) {
        const Tile no_tile;
        const Tile& tile = instance.tile ? instance.tile->tile() : no_tile;
        const Object body = instance.body();
        const Transform frame = instance.frame(layer.offset);
        if (instance.tile) {
            check_known(layer, *instance.tile, instance.object.gid);
        }

        const Details& details = instance.details;
        if (text::lower_case(details.class_name) == "spawn") {
            const Outline outline = builder_.outline(body, frame);
            builder_.add_spawn(outline.points.empty() ? frame(body.position) : centre_of(outline));
            return false;
        }
        if (!is_wall(layer, details.class_name, collides_in(details.properties), tile)) {
            return false;
        }
        check_shapes(layer, tile, instance.object.gid);
        const Heights heights = builder_.heights_of(details.properties)
                                    .over(inherited_heights(layer, details.class_name, tile));
        bool added =
            tile.shapes.empty() && builder_.add_shape(builder_.outline(body, frame), heights);
        for (const TileShape& shape : tile.shapes) {
            added = builder_.add_shape(builder_.outline(shape.object, frame),
                                       builder_.heights_of(shape.properties).over(heights)) ||
                    added;
        }
        if (tile.shapes.empty() && !added) {
            warn_once(layer, "a point, a text or an object of no size cannot be a wall",
                      label_of(node));
        }
        return added;
    }

    static std::string label_of(Node object) {
        return "object " +
               text::cited(object.attribute("id").as_string(object.attribute("name").value()));
    }

    void check_known(const Layer& layer, const PlacedTile& placed, Gid gid) {
        if (placed.is_unknown()) {
            warn_once(layer, "a tile that is in no tileset has no properties or shapes",
                      "tile " + std::to_string(gid & tile_number_bits));
        }
    }

    void check_shapes(const Layer& layer, const Tile& tile, Gid gid) {
        if (tile.has_only_empty_shapes) {
            warn_once(layer, "a tile whose collision shapes have no size is not a wall",
                      "tile " + std::to_string(gid & tile_number_bits));
        }
    }

    void warn_once(const Layer& layer, std::string_view cause, const std::string& first) {
        if (warned_.emplace(&layer, cause).second) {
            warnings_.push_back("layer " + text::cited(layer.path) + ": " + std::string(cause) +
                                (first.empty() ? "" : "; the first is " + first));
        }
    }

    void cover(const Box& box) { bounds_ = bounds_ ? bounds_->joined(box) : box; }

    void cover(const CellBox& box, Point offset) {
        const auto corner = [&](double column, double row) {
            return builder_.to_metres(Point{column, row} * cell_ + offset);
        };
        cover({corner(box.left, box.top), corner(box.right, box.bottom)});
    }

    void cover_declared_size() {
        cover({.right = cells_at(root_, "width", 1), .bottom = cells_at(root_, "height", 1)}, {});
    }

    Box bounds_around(const Map& map) {
        if (!bounds_) {
            cover_declared_size();
        }
        for (const Wall& wall : map.walls) {
            for (const Vec2 point : wall.points) {
                cover({point, point});
            }
        }
        for (const Vec2 spawn : map.spawns) {
            cover({spawn, spawn});
        }
        return *bounds_;
    }

    Node root_;
    Point cell_;
    bool infinite_;
    bool by_convention_;
    std::filesystem::path file_;
    /// For messages.
    std::string file_name_;
    Assets assets_;
    std::vector<Layer> layers_;
    MapBuilder builder_;
    /// Of the layer that is being read.
    std::unordered_map<Gid, Stamp> stamps_;
    std::size_t cells_read_ = 0;
    std::optional<Box> bounds_;
    std::set<std::pair<const Layer*, std::string_view>> warned_;
    std::vector<std::string> warnings_;
    std::vector<MapObject> objects_;
};

}  // namespace
}  // namespace ambit::maps

namespace ambit {

using namespace maps;

Map parse_map(std::string_view text, const std::filesystem::path& file, const MapOptions& options,
              const MapFileReader& read) {
    const auto place = [&] { return text::escaped(file.string()); };
    Map map = text::within(place, [&] {
        if (!(options.tile_size > 0 && options.tile_size <= max_coordinate)) {
            throw std::invalid_argument("world.tile_size must be a number of metres above 0");
        }
        limits::bytes.check(text.size());
        const Document document(text, "map");
        return MapReader(document.root(), file, text.size(), options, read).read();
    });
    map.name = file.stem().string();
    map.project = options.project;
    for (std::string& warning : map.warnings) {
        warning.insert(0, place() + ": ");
    }
    return map;
}

Map load_map(const std::filesystem::path& file, const MapOptions& options) {
    const auto place = [&] { return text::escaped(file.string()); };
    const std::string text = text::within(place, [&] { return read_regular_file(file); });
    MapOptions completed = options;
    if (completed.project.empty()) {
        completed.project = text::within(place, [&] { return find_project(file); });
    }
    return parse_map(text, file, completed, read_regular_file);
}

}  // namespace ambit
