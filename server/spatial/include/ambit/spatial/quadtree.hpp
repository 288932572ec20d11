#pragma once

#include <ambit/spatial/geometry.hpp>
#include <ambit/spatial/types.hpp>

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace ambit {

struct QuadtreeOptions {
    /// A leaf splits when it holds more than this many items. 0 counts as 1.
    std::uint32_t leaf_size = 32;
    /// The minimum width of a cell, however many items it holds.
    float smallest_cell = 0.25F;
};

/// A spatial index of points and axis-aligned boxes. Edits take effect at once.
///
/// A query replaces the contents of `out`, and reports each item once. Where no order is stated,
/// the order is deterministic: it depends only on the calls made so far. Const calls may run on
/// many threads at once.
class Quadtree {
public:
    struct Item {
        EntityId id = 0;
        Box box;
        Layers layers = 1;
    };
    /// A result of `nearest` or `cast`, which sort by distance and then by id.
    struct Found {
        EntityId id = 0;
        float distance = 0;

        friend bool operator==(const Found&, const Found&) = default;
    };
    /// Two items that overlap or touch, the lower id first.
    struct Pair {
        EntityId first = 0;
        EntityId second = 0;

        friend bool operator==(const Pair&, const Pair&) = default;
    };

    explicit Quadtree(QuadtreeOptions options = {});
    Quadtree(Quadtree&&) noexcept;
    Quadtree& operator=(Quadtree&&) noexcept;
    ~Quadtree();

    Status insert(EntityId id, const Box& box, Layers layers = 1);
    Status insert(EntityId id, Vec2 point, Layers layers = 1) {
        return insert(id, Box{point, point}, layers);
    }
    /// Inserts all the items or, if one is refused, none.
    Status load(std::span<const Item> items);
    Status move(EntityId id, const Box& box);
    Status move(EntityId id, Vec2 point) { return move(id, Box{point, point}); }
    Status set_layers(EntityId id, Layers layers);
    Status remove(EntityId id);

    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] std::optional<Item> find(EntityId id) const;

    /// Finds every item that overlaps or touches the shape.
    Status query(const Box& box, std::vector<EntityId>& out, Layers mask = all_layers) const;
    Status query(const Circle& circle, std::vector<EntityId>& out, Layers mask = all_layers) const;
    Status query(const Cone& cone, std::vector<EntityId>& out, Layers mask = all_layers) const;

    /// Finds the `count` items nearest to a point, nearest first. The distance to a box is measured
    /// to its edge.
    Status nearest(Vec2 point, std::size_t count, std::vector<Found>& out,
                   Layers mask = all_layers) const;

    /// Finds up to `count` items that a ray or a swept circle hits, nearest first. An item that it
    /// starts inside is at distance 0.
    Status cast(const Ray& ray, std::vector<Found>& out, Layers mask = all_layers,
                std::size_t count = SIZE_MAX) const;

    /// Lists each overlapping pair once, among the items that share a layer with `mask`.
    void pairs(std::vector<Pair>& out, Layers mask = all_layers) const;

    /// The cell of each leaf, for drawing.
    void cells(std::vector<Box>& out) const;

    /// Checks the tree's own invariants, for tests.
    [[nodiscard]] bool validate() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ambit
