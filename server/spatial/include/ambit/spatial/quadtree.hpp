#pragma once

#include <ambit/spatial/geometry.hpp>
#include <ambit/spatial/types.hpp>

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace ambit {

struct QuadtreeOptions {
    /// A leaf splits when it holds more than this. 0 counts as 1.
    std::uint32_t leaf_size = 32;
    /// No cell is made narrower than this, however many it holds.
    float smallest_cell = 0.25F;
};

/// An index of points and upright boxes. A change shows in the next query.
///
/// A query replaces what `out` held, and finds each thing once. Results without a stated order come
/// in one that depends only on the calls made. Const calls may run on many threads at once.
class Quadtree {
public:
    struct Item {
        EntityId id = 0;
        Box box;
        Layers layers = 1;
    };
    /// A result in order of distance; ties go to the lower id.
    struct Found {
        EntityId id = 0;
        float distance = 0;

        friend bool operator==(const Found&, const Found&) = default;
    };
    /// Two things that overlap or touch, the lower id first.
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
    /// Inserts all of them or, if one is refused, none.
    Status load(std::span<const Item> items);
    Status move(EntityId id, const Box& box);
    Status move(EntityId id, Vec2 point) { return move(id, Box{point, point}); }
    Status set_layers(EntityId id, Layers layers);
    Status remove(EntityId id);

    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] std::optional<Item> find(EntityId id) const;

    /// Everything that overlaps or touches the shape.
    Status query(const Box& box, std::vector<EntityId>& out, Layers mask = all_layers) const;
    Status query(const Circle& circle, std::vector<EntityId>& out, Layers mask = all_layers) const;
    Status query(const Cone& cone, std::vector<EntityId>& out, Layers mask = all_layers) const;

    /// The `count` nearest to a point, nearest first. The distance to a box is to its edge.
    Status nearest(Vec2 point, std::size_t count, std::vector<Found>& out,
                   Layers mask = all_layers) const;

    /// What a ray or a swept circle meets, nearest first, and at most `count` of them. Whatever it
    /// starts in is at distance 0.
    Status cast(const Ray& ray, std::vector<Found>& out, Layers mask = all_layers,
                std::size_t count = SIZE_MAX) const;

    /// Every overlapping pair, once, of the things on the mask's layers.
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
