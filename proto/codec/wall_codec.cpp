#include "proto/codec/wall_codec.hpp"

#include "proto/messages.pb.h"

#include <bit>
#include <map>
#include <tuple>
#include <utility>

// A tile map's walls have few distinct coordinates, evenly spaced, and few distinct shapes. A batch
// lists each of those once, so that a wall takes about two bytes whatever the size of a tile.

namespace ambit::codec {
namespace {

using Differences = google::protobuf::RepeatedField<std::int32_t>;

/// The distinct coordinates along one axis, in the order of their bits.
class Axis {
public:
    Axis(std::span<const Wall* const> walls, float Vec2::* coordinate) {
        for (const Wall* wall : walls) {
            for (const Vec2 point : wall->points) {
                bits_.push_back(std::bit_cast<std::uint32_t>(point.*coordinate));
            }
        }
        std::sort(bits_.begin(), bits_.end());
        bits_.erase(std::unique(bits_.begin(), bits_.end()), bits_.end());
    }

    explicit Axis(const Differences& in) {
        std::uint32_t step = 0;
        std::uint32_t bits = 0;
        for (const std::int32_t difference : in) {
            step += static_cast<std::uint32_t>(difference);
            bits_.push_back(bits += step);
        }
    }

    void write(Differences& out) const {
        std::uint32_t last_step = 0;
        std::uint32_t last = 0;
        for (const std::uint32_t bits : bits_) {
            const std::uint32_t step = bits - std::exchange(last, bits);
            out.Add(static_cast<std::int32_t>(step - std::exchange(last_step, step)));
        }
    }

    [[nodiscard]] std::int32_t size() const { return static_cast<std::int32_t>(bits_.size()); }

    [[nodiscard]] std::int32_t index_of(float coordinate) const {
        const auto bits = std::bit_cast<std::uint32_t>(coordinate);
        return static_cast<std::int32_t>(std::lower_bound(bits_.begin(), bits_.end(), bits) -
                                         bits_.begin());
    }

    /// Not a number if there is no such index, which no wall will take.
    [[nodiscard]] float at(std::int64_t index) const {
        return index >= 0 && index < size() ? std::bit_cast<float>(bits_[index]) : NAN;
    }

private:
    std::vector<std::uint32_t> bits_;
};

bool remove_all(const IdRuns& ids, Walls& walls) {
    for (const IdRuns::Run run : ids.runs()) {
        for (WallId id = run.first; id != run.end; ++id) {
            if (walls.remove(id) != Status::ok) {
                return false;
            }
        }
    }
    return true;
}

}  // namespace

void write_walls(const IdRuns& removed, std::span<const WallId> added, const SpaceWalls& walls,
                 wire::WallBatch& out) {
    removed.write(*out.mutable_removed());
    IdRuns::of(added).write(*out.mutable_added());
    std::vector<const Wall*> listed;
    listed.reserve(added.size());
    for (const WallId id : added) {
        listed.push_back(&walls.at(id));
    }
    const Axis xs(listed, &Vec2::x);
    const Axis ys(listed, &Vec2::y);
    xs.write(*out.mutable_xs());
    ys.write(*out.mutable_ys());

    std::map<std::tuple<bool, float, float, std::vector<std::int32_t>>, std::uint32_t> shapes;
    std::int32_t last_place = 0;
    for (const Wall* wall : listed) {
        std::int32_t x = xs.index_of(wall->points[0].x);
        std::int32_t y = ys.index_of(wall->points[0].y);
        const std::int32_t place = x * ys.size() + y;
        out.add_places(place - std::exchange(last_place, place));
        std::vector<std::int32_t> steps;
        for (const Vec2 point : std::span(wall->points).subspan(1)) {
            const std::int32_t next_x = xs.index_of(point.x);
            const std::int32_t next_y = ys.index_of(point.y);
            steps.insert(steps.end(),
                         {next_x - std::exchange(x, next_x), next_y - std::exchange(y, next_y)});
        }
        const auto [shape, is_new] =
            shapes.try_emplace({wall->solid, wall->base, wall->top, steps}, out.shapes_size());
        if (is_new) {
            wire::WallBatch::Shape& written = *out.add_shapes();
            written.set_solid(wall->solid);
            written.mutable_steps()->Assign(steps.begin(), steps.end());
            if (std::isfinite(wall->base)) {
                written.set_base(wall->base);
            }
            if (std::isfinite(wall->top)) {
                written.set_top(wall->top);
            }
        }
        out.add_shape_indices(shape->second);
        out.set_space(walls.space);
    }
}

bool read_walls(const wire::WallBatch& in, Walls& walls) {
    const std::optional<IdRuns> removed = IdRuns::read(in.removed());
    const std::optional<IdRuns> added = IdRuns::read(in.added());
    if (!removed || !added || !std::cmp_equal(added->count(), in.places_size()) ||
        in.shape_indices_size() != in.places_size() || !remove_all(*removed, walls)) {
        return false;
    }
    const Axis xs(in.xs());
    const Axis ys(in.ys());
    std::int64_t place = 0;
    std::size_t points = 0;
    int index = 0;
    for (const WallId id : added->highest(in.places().size())) {
        place += in.places(index);
        const std::uint32_t shape_index = in.shape_indices(index++);
        if (ys.size() == 0 || !std::cmp_less(shape_index, in.shapes_size())) {
            return false;
        }
        const wire::WallBatch::Shape& shape = in.shapes(static_cast<int>(shape_index));
        std::int64_t x = place / ys.size();
        std::int64_t y = place % ys.size();
        Wall wall{{{xs.at(x), ys.at(y)}}, shape.solid(), in.space()};
        wall.base = shape.has_base() ? shape.base() : wall.base;
        wall.top = shape.has_top() ? shape.top() : wall.top;
        for (int at = 0; at + 1 < shape.steps_size(); at += 2) {
            x += shape.steps(at);
            y += shape.steps(at + 1);
            wall.points.push_back({xs.at(x), ys.at(y)});
        }
        points += wall.points.size();
        if (points > max_batch_points || walls.add(id, wall) != Status::ok) {
            return false;
        }
    }
    return true;
}

void write_walls(const IdRuns& removed, std::span<const WallId> added, const SpaceWalls& walls,
                 wire::WallChanges& out) {
    for (const WallId id : removed.highest(SIZE_MAX)) {
        out.add_walls()->set_id(id);
    }
    for (const WallId id : added) {
        const Wall& wall = walls.at(id);
        wire::WallChanges::Wall& written = *out.add_walls();
        written.set_id(id);
        for (const Vec2 point : wall.points) {
            written.add_points(point.x);
            written.add_points(point.y);
        }
        written.set_solid(wall.solid);
        written.set_space(walls.space);
    }
}

bool read_walls(const wire::WallChanges& in, Walls& walls) {
    for (const wire::WallChanges::Wall& change : in.walls()) {
        static_cast<void>(walls.remove(change.id()));
        Wall wall{{}, change.solid(), change.space()};
        for (int at = 0; at + 1 < change.points_size(); at += 2) {
            wall.points.push_back({change.points(at), change.points(at + 1)});
        }
        if (!wall.points.empty() && walls.add(change.id(), wall) != Status::ok) {
            return false;
        }
    }
    return true;
}

}  // namespace ambit::codec
