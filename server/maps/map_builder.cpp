#include "server/maps/map_builder.hpp"

#include "server/maps/limits.hpp"

#include <algorithm>
#include <iterator>

namespace ambit::maps {
namespace {

// In cells. It forgives the rounding of a scaled tile, and nothing that a person could draw.
constexpr double tolerance = 1e-9;

std::int32_t to_cell(double cells) {
    if (!(std::abs(cells) <= max_cell)) {
        throw std::invalid_argument("a tile reaches more than " + std::to_string(max_cell) +
                                    " cells from the origin");
    }
    return static_cast<std::int32_t>(cells);
}

struct CellCover {
    CellBox cells;
    /// Whether the outline holds nothing but these cells.
    bool exact;
};

// The whole cells inside an outline that is an upright rectangle.
std::optional<CellCover> cover_of(const Outline& outline, Point cell) {
    const std::vector<Point>& p = outline.points;
    if (!outline.closed || p.size() != 4) {
        return std::nullopt;
    }
    const Point beside{p[2].x, p[0].y};
    const Point below{p[0].x, p[2].y};
    if (!(p[1] == beside && p[3] == below) && !(p[1] == below && p[3] == beside)) {
        return std::nullopt;
    }
    const Point min = Point{std::min(p[0].x, p[2].x), std::min(p[0].y, p[2].y)} / cell;
    const Point max = Point{std::max(p[0].x, p[2].x), std::max(p[0].y, p[2].y)} / cell;
    const CellBox box{.left = to_cell(std::ceil(min.x - tolerance)),
                      .right = to_cell(std::floor(max.x + tolerance)),
                      .top = to_cell(std::ceil(min.y - tolerance)),
                      .bottom = to_cell(std::floor(max.y + tolerance))};
    if (box.left >= box.right || box.top >= box.bottom) {
        return std::nullopt;
    }
    const double spare =
        std::max({box.left - min.x, box.top - min.y, max.x - box.right, max.y - box.bottom});
    return CellCover{box, spare <= tolerance};
}

Point corner_of(std::int32_t column, std::int32_t row, Point cell) {
    return Point{static_cast<double>(column), static_cast<double>(row)} * cell;
}

}  // namespace

Outline MapBuilder::outline(const Object& object, const Transform& frame) {
    Outline made = outline_of(object, frame, metres_per_pixel());
    limits::shape_points.check(made.points.size());
    count_points(made.points.size());
    return made;
}

Heights MapBuilder::heights_of(const MapProperties& properties) {
    if (has_height_) {
        return Heights::of(properties);
    }
    has_ignored_heights_ = has_ignored_heights_ || properties.find("base") != nullptr ||
                           properties.find("top") != nullptr;
    return {};
}

Stamp MapBuilder::stamp(const PlacedTile& placed, const Grid& grid, const Heights& heights) {
    const Transform frame = placed.in_cell();
    Stamp stamp;
    const auto add_cells = [&](const CellBox& box, const Heights& its_heights) {
        its_heights.check();
        stamp.cells.push_back({box, &cells_[{grid.shift, its_heights}]});
    };
    if (placed.tile().shapes.empty()) {
        const std::optional<CellCover> cover =
            cover_of(outline_of(placed.image(), frame, 0), cell_);
        add_cells(cover ? cover->cells : CellBox{.right = 1, .bottom = 1}, heights);
    }
    for (const TileShape& shape : placed.tile().shapes) {
        const Heights its_heights = heights_of(shape.properties).over(heights);
        its_heights.check();
        Outline edge = outline(shape.object, frame);
        const std::optional<CellCover> cover = cover_of(edge, cell_);
        if (cover) {
            add_cells(cover->cells, its_heights);
        }
        if (!cover || !cover->exact) {
            stamp.shapes.push_back({std::move(edge), its_heights});
        }
    }
    return stamp;
}

MapBuilder::Grid MapBuilder::grid(Point offset) const {
    const std::int32_t columns = to_cell(std::floor(offset.x / cell_.x + 0.5));
    const std::int32_t rows = to_cell(std::floor(offset.y / cell_.y + 0.5));
    return {offset - corner_of(columns, rows, cell_), offset, columns, rows};
}

void MapBuilder::add_tile(const Stamp& stamp, const Grid& grid, std::int32_t column,
                          std::int32_t row) {
    const std::int32_t x = column + grid.columns;
    const std::int32_t y = row + grid.rows;
    for (const auto& [box, among] : stamp.cells) {
        limits::cells.check(++stamped_boxes_);
        limits::solid_runs.check(runs_ + static_cast<std::size_t>(box.bottom - box.top));
        runs_ += among->add({box.left + x, box.right + x, box.top + y, box.bottom + y});
    }
    for (const auto& [shape, heights] : stamp.shapes) {
        count_points(shape.points.size());
        add_shape(shape, heights, corner_of(column, row, cell_) + grid.offset);
    }
}

Wall MapBuilder::to_wall(const Outline& outline, Point shift) const {
    Wall wall;
    wall.points.reserve(outline.points.size());
    for (const Point point : outline.points) {
        const Vec2 corner = to_metres(point + shift);
        if (wall.points.empty() || wall.points.back() != corner) {
            wall.points.push_back(corner);
        }
    }
    if (outline.closed && wall.points.size() > 1 && wall.points.front() == wall.points.back()) {
        wall.points.pop_back();
    }
    wall.solid = outline.closed && wall.points.size() > 2;
    return wall;
}

bool MapBuilder::add_shape(const Outline& outline, const Heights& heights, Point shift) {
    Wall wall = to_wall(outline, shift);
    if (wall.points.size() < 2) {
        return false;
    }
    shapes_.push_back(heights.applied_to(std::move(wall)));
    limits::walls.check(shapes_.size());
    return true;
}

void MapBuilder::add_spawn(Point pixels) {
    spawns_.push_back(to_metres(pixels));
}

Vec2 MapBuilder::to_metres(Point pixels) const {
    const Point metres = pixels / Point{cell_.x, cell_.x} * tile_size_;
    if (!(std::abs(metres.x) <= max_coordinate && std::abs(metres.y) <= max_coordinate)) {
        throw std::invalid_argument("a point is more than " +
                                    std::to_string(static_cast<int>(max_coordinate)) +
                                    " m from the origin; move it, or lower world.tile_size");
    }
    // Adding 0 turns -0 into 0.
    return {static_cast<float>(metres.x) + 0.0F, static_cast<float>(metres.y) + 0.0F};
}

Map MapBuilder::finish() {
    Map map;
    for (auto& [key, cells] : cells_) {
        const auto& [offset, heights] = key;
        const SolidCells::Merged merged = cells.merge();
        limits::walls.check(map.walls.size() + merged.boxes.size() + shapes_.size());
        map.solid_tiles += merged.cells;
        // A grid line's coordinate depends on its number alone, so neighbours leave no seam.
        for (const CellBox& box : merged.boxes) {
            const Vec2 min = to_metres(corner_of(box.left, box.top, cell_) + offset);
            const Vec2 max = to_metres(corner_of(box.right, box.bottom, cell_) + offset);
            map.walls.push_back(heights.applied_to(Wall::box({min, max})));
        }
    }
    map.shapes = shapes_.size();
    std::move(shapes_.begin(), shapes_.end(), std::back_inserter(map.walls));
    map.spawns = std::move(spawns_);
    return map;
}

// A small file can ask for a large shape many times, so the work is limited as well as the result.
void MapBuilder::count_points(std::size_t count) {
    points_ += std::max<std::size_t>(count, 1);
    limits::points.check(points_);
}

}  // namespace ambit::maps
