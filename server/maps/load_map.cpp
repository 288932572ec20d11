#include <ambit/maps/map.hpp>

#include "server/maps/assets.hpp"
#include "server/maps/document.hpp"
#include "server/maps/layers.hpp"
#include "server/maps/limits.hpp"
#include "server/maps/map_builder.hpp"
#include "server/text/text.hpp"
#include "server/text/text_file.hpp"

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
    Point min = outline.points.front();
    Point max = min;
    for (const Point point : outline.points) {
        min = {std::min(min.x, point.x), std::min(min.y, point.y)};
        max = {std::max(max.x, point.x), std::max(max.y, point.y)};
    }
    return (min + max) * 0.5;
}

// Decides which tiles and objects are walls.
class MapReader {
public:
    MapReader(Node root, const std::filesystem::path& file, std::size_t bytes,
              const MapOptions& options, const MapFileReader& read)
        : root_(root),
          cell_(cell_size_of(root)),
          infinite_(is_true(root.attribute("infinite").value())),
          by_convention_(options.wall_layers.empty()),
          layers_(read_layers(root, options.wall_layers)),
          assets_(root, file, bytes, cell_, read),
          builder_(cell_, options.tile_size) {}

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
        return map;
    }

private:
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
                    builder_.add_tile(stamp_of(layer, gid), grid, column, row);
                }
            }
        }
    }

    const Stamp& stamp_of(const Layer& layer, Gid gid) {
        if (const auto found = stamps_.find(gid); found != stamps_.end()) {
            return found->second;
        }
        if (stamps_.size() == max_cached_stamps) {
            stamps_.clear();
        }
        const PlacedTile placed = assets_.tile(gid);
        check_known(layer, placed, gid);
        const Tile& tile = placed.tile();
        const bool solid =
            layer.is_wall || (by_convention_ && (tile.collides || !tile.shapes.empty()));
        return stamps_[gid] = solid ? builder_.stamp(placed) : Stamp{};
    }

    void read_instance(const Layer& layer, Node node) {
        const auto [object, placed] = assets_.instance(node);
        const Tile no_tile;
        const Tile& tile = placed ? placed->tile() : no_tile;
        const Object body = placed ? placed->image() : object;
        Transform frame = Transform::shift(layer.offset);
        if (placed) {
            check_known(layer, *placed, object.gid);
            frame = placed->as_object(object).then(frame);
        }

        const Role role = object.role == Role::unset ? tile.role : object.role;
        if (role == Role::spawn) {
            const Outline outline = builder_.outline(body, frame);
            builder_.add_spawn(outline.points.empty() ? frame(body.position) : centre_of(outline));
            return;
        }
        const bool marked =
            role == Role::wall || object.collides.value_or(tile.collides) || !tile.shapes.empty();
        if (!layer.is_wall && !(by_convention_ && marked)) {
            return;
        }
        for (const Object& shape : tile.shapes) {
            builder_.add_shape(builder_.outline(shape, frame));
        }
        if (tile.shapes.empty() && !builder_.add_shape(builder_.outline(body, frame))) {
            warn_once(layer, "a point, a text or an object of no size cannot be a wall",
                      label_of(node));
        }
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
    std::vector<Layer> layers_;
    Assets assets_;
    MapBuilder builder_;
    /// Of the layer that is being read.
    std::unordered_map<Gid, Stamp> stamps_;
    std::size_t cells_read_ = 0;
    std::optional<Box> bounds_;
    std::set<std::pair<const Layer*, std::string_view>> warned_;
    std::vector<std::string> warnings_;
};

// A map can name any path, and a pipe or a device might never end.
std::string read_regular_file(const std::filesystem::path& file) {
    std::error_code error;
    const std::filesystem::file_status status = std::filesystem::status(file, error);
    if (!error && !std::filesystem::is_regular_file(status)) {
        throw std::invalid_argument("cannot be read: it is not a regular file");
    }
    return text::read_bytes(file, limits::bytes);
}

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
    for (std::string& warning : map.warnings) {
        warning.insert(0, place() + ": ");
    }
    return map;
}

Map load_map(const std::filesystem::path& file, const MapOptions& options) {
    const std::string text = text::within([&] { return text::escaped(file.string()); },
                                          [&] { return read_regular_file(file); });
    return parse_map(text, file, options, read_regular_file);
}

}  // namespace ambit
