#pragma once

#include "proto/cluster.pb.h"
#include "server/cluster/bus.hpp"

#include <ambit/spatial/geometry.hpp>

#include <span>

namespace ambit::cluster {

/// The cells of a fine grid over the map are numbered along a Hilbert curve, and each node owns one
/// stretch of it. A stretch is compact, and is made of a few leaves of a quadtree: the node's
/// *regions*. So moving the end of a stretch is all that it takes to split, merge or move them.
class Regions {
public:
    using Cell = std::uint32_t;

    struct Stretch {
        Cell first = 0;
        NodeNumber node = 0;

        friend bool operator==(const Stretch&, const Stretch&) = default;
    };
    struct Region {
        Box bounds;
        NodeNumber node = 0;
    };
    /// Some of the world's load, and where it is.
    struct Weight {
        Cell cell = 0;
        double weight = 0;
    };

    explicit Regions(const Box& bounds);

    void read(const mesh::Roster& roster);
    void write(mesh::Roster& roster) const;

    [[nodiscard]] Cell cell_at(Vec2 position) const;
    /// 0 if nobody has any.
    [[nodiscard]] NodeNumber owner_at(Vec2 position) const;
    [[nodiscard]] std::vector<Region> regions() const;

    /// Whether each of these nodes has one stretch, and no other has; and the least change that
    /// makes it so.
    [[nodiscard]] bool is_shared_among(std::span<const NodeNumber> nodes) const;
    void share_among(std::span<const NodeNumber> nodes, std::vector<Weight> weights);
    /// Whether one stretch has far more than its share.
    [[nodiscard]] bool is_lopsided(std::span<const Weight> weights) const;
    /// Moves the ends of the stretches just far enough that none has much more than its share.
    void balance(std::vector<Weight> weights);

    friend bool operator==(const Regions&, const Regions&) = default;

private:
    [[nodiscard]] bool has_stretch(NodeNumber node) const;
    [[nodiscard]] Cell cells() const { return Cell{1} << (2 * depth_); }
    [[nodiscard]] std::size_t stretch_of(Cell cell) const;
    [[nodiscard]] Cell end_of(std::size_t stretch) const;
    void list(std::uint32_t x, std::uint32_t y, unsigned level, std::vector<Region>& out) const;

    Box bounds_;
    unsigned depth_ = 2;
    float cell_m_ = 0;
    /// In order. The first begins at cell 0, and one may be empty.
    std::vector<Stretch> stretches_;
};

/// Whether a load is far enough above the mean to be worth moving some of it.
inline bool is_overweight(double weight, double mean) {
    constexpr double spare_clients = 8;
    return weight > 1.25 * mean + spare_clients;
}

}  // namespace ambit::cluster
