#pragma once

#include "server/maps/heights.hpp"
#include "server/maps/solid_cells.hpp"
#include "server/maps/tileset.hpp"

#include <ambit/maps/map.hpp>

#include <map>

namespace ambit::maps {

/// No cell's column or row is beyond ± this.
inline constexpr std::int32_t max_cell = 1 << 24;

/// What one tile makes solid, from the top left corner of its cell.
struct Stamp {
    struct Cells {
        CellBox box;
        /// The cells that these merge with: those of the same grid and heights.
        SolidCells* among;
    };
    struct Shape {
        Outline outline;
        Heights heights;
    };

    std::vector<Cells> cells;
    std::vector<Shape> shapes;
};

/// Gathers what is solid, in pixels, and gives it back in metres and within the limits.
class MapBuilder {
public:
    /// Where a tile layer's cells fall. Layers whose offsets differ by whole cells share a grid.
    struct Grid {
        /// From the map's own grid, in pixels.
        Point shift;
        /// The layer's offset, in pixels and to the nearest cell.
        Point offset;
        std::int32_t columns;
        std::int32_t rows;
    };

    MapBuilder(Point cell, const MapOptions& options)
        : cell_(cell), tile_size_(options.tile_size), has_height_(options.has_height) {}

    /// None, unless the options ask for heights.
    [[nodiscard]] Heights heights_of(const MapProperties& properties);
    [[nodiscard]] bool has_height() const { return has_height_; }
    [[nodiscard]] bool has_ignored_heights() const { return has_ignored_heights_; }

    [[nodiscard]] Outline outline(const Object& object, const Transform& frame);
    /// A tile's collision shapes or, if it has none, the cells that it fills. A shape's own heights
    /// come before `heights`.
    [[nodiscard]] Stamp stamp(const PlacedTile& placed, const Grid& grid, const Heights& heights);
    [[nodiscard]] Grid grid(Point offset) const;

    void add_tile(const Stamp& stamp, const Grid& grid, std::int32_t column, std::int32_t row);
    /// False if the outline is no more than a point.
    bool add_shape(const Outline& outline, const Heights& heights, Point shift = {});
    void add_spawn(Point pixels);

    [[nodiscard]] Vec2 to_metres(Point pixels) const;
    [[nodiscard]] double metres_per_pixel() const { return tile_size_ / cell_.x; }
    /// With no point repeated, which may leave too few for a wall.
    [[nodiscard]] Wall to_wall(const Outline& outline, Point shift = {}) const;

    /// Leaves all but the walls and the spawn points to the caller.
    [[nodiscard]] Map finish();

private:
    void count_points(std::size_t count);

    Point cell_;
    double tile_size_;
    bool has_height_;
    bool has_ignored_heights_ = false;
    /// By their grid's shift and their heights.
    std::map<std::pair<Point, Heights>, SolidCells> cells_;
    std::vector<Wall> shapes_;
    std::vector<Vec2> spawns_;
    std::size_t points_ = 0;
    std::size_t runs_ = 0;
    std::size_t stamped_boxes_ = 0;
};

}  // namespace ambit::maps
