#include <ambit/spatial/quadtree.hpp>

#include "server/spatial/tree/cell_tree.hpp"

namespace ambit {

using namespace spatial;

namespace {

bool is_nearer(const Quadtree::Found& a, const Quadtree::Found& b) {
    return a.distance != b.distance ? a.distance < b.distance : a.id < b.id;
}

/// Keeps the nearest so many results as a heap, and how far a search need still look.
struct NearestSoFar {
    std::vector<Quadtree::Found>& heap;
    std::size_t count;
    float limit;

    void offer(Quadtree::Found found) {
        if (found.distance > limit) {
            return;
        }
        heap.push_back(found);
        std::push_heap(heap.begin(), heap.end(), is_nearer);
        if (heap.size() > count) {
            std::pop_heap(heap.begin(), heap.end(), is_nearer);
            heap.pop_back();
        }
        if (heap.size() == count) {
            limit = count == 0 ? -infinity : heap.front().distance;
        }
    }

    void finish() { std::sort_heap(heap.begin(), heap.end(), is_nearer); }
};

}  // namespace

struct Quadtree::State {
    explicit State(QuadtreeOptions options) : tree(storage, options) {}

    template <class Exact>
    void collect(const Probe& probe, std::vector<EntityId>& out, Exact exact) const {
        tree.for_touched(probe, [&](const Entry& entry) {
            if (exact(Box{entry.anchor, entry.opposite})) {
                out.push_back(ids.id_of(entry.slot));
            }
        });
    }

    IdTable ids;
    TreeStorage storage;
    CellTree tree;
};

Quadtree::Quadtree(QuadtreeOptions options) : state_(std::make_unique<State>(options)) {}
Quadtree::Quadtree(Quadtree&&) noexcept = default;
Quadtree& Quadtree::operator=(Quadtree&&) noexcept = default;
Quadtree::~Quadtree() = default;

Status Quadtree::insert(EntityId id, const Box& box, Layers layers) {
    if (const Status status = check(box); status != Status::ok) {
        return status;
    }
    if (state_->ids.find(id) != no_slot) {
        return Status::duplicate_id;
    }
    state_->tree.insert({box.min, box.max, state_->ids.insert(id), layers});
    return Status::ok;
}

Status Quadtree::load(std::span<const Item> items) {
    std::vector<Entry> entries;
    entries.reserve(items.size());
    for (const Item& item : items) {
        const bool taken = state_->ids.find(item.id) != no_slot;
        if (const Status status = taken ? Status::duplicate_id : check(item.box);
            status != Status::ok) {
            for (const Entry& entry : entries) {
                state_->ids.erase(entry.slot);
            }
            return status;
        }
        entries.push_back({item.box.min, item.box.max, state_->ids.insert(item.id), item.layers});
    }
    state_->tree.load(entries);
    return Status::ok;
}

Status Quadtree::move(EntityId id, const Box& box) {
    const Slot slot = state_->ids.find(id);
    const Status status = slot == no_slot ? Status::unknown_id : check(box);
    if (status == Status::ok) {
        state_->tree.update({box.min, box.max, slot, state_->tree.entry(slot).layers});
    }
    return status;
}

Status Quadtree::set_layers(EntityId id, Layers layers) {
    const Slot slot = state_->ids.find(id);
    if (slot == no_slot) {
        return Status::unknown_id;
    }
    Entry entry = state_->tree.entry(slot);
    entry.layers = layers;
    state_->tree.update(entry);
    return Status::ok;
}

Status Quadtree::remove(EntityId id) {
    const Slot slot = state_->ids.find(id);
    if (slot == no_slot) {
        return Status::unknown_id;
    }
    state_->tree.erase(slot);
    state_->ids.erase(slot);
    return Status::ok;
}

std::size_t Quadtree::size() const {
    return state_->ids.size();
}

std::optional<Quadtree::Item> Quadtree::find(EntityId id) const {
    const Slot slot = state_->ids.find(id);
    if (slot == no_slot) {
        return std::nullopt;
    }
    const Entry entry = state_->tree.entry(slot);
    return Item{id, {entry.anchor, entry.opposite}, entry.layers};
}

Status Quadtree::query(const Box& box, std::vector<EntityId>& out, Layers mask) const {
    out.clear();
    const Status status = check(box);
    if (status == Status::ok) {
        state_->collect({box, mask}, out, [](const Box&) { return true; });
    }
    return status;
}

Status Quadtree::query(const Circle& circle, std::vector<EntityId>& out, Layers mask) const {
    out.clear();
    const Status status = check(circle);
    if (status == Status::ok) {
        state_->collect(Probe::around(circle.centre, circle.radius, mask), out,
                        [&](const Box& box) {
                            return distance_squared(box.clamp(circle.centre), circle.centre) <=
                                   circle.radius * circle.radius;
                        });
    }
    return status;
}

Status Quadtree::query(const Cone& cone, std::vector<EntityId>& out, Layers mask) const {
    out.clear();
    const Status status = check(cone);
    if (status == Status::ok) {
        const Cone unit{cone.apex, normalised(cone.facing), cone.half_angle, cone.radius};
        state_->collect(Probe::around(cone.apex, cone.radius, mask), out, [&](const Box& box) {
            Vec2 towards;
            return RoundedBox{box}.nearest_in(unit, towards).has_value();
        });
    }
    return status;
}

Status Quadtree::nearest(Vec2 point, std::size_t count, std::vector<Found>& out,
                         Layers mask) const {
    out.clear();
    if (!is_valid(point)) {
        return Status::bad_coordinate;
    }
    NearestSoFar best{out, count, 4 * max_coordinate};
    const auto distance_to = [&](const Box& box) {
        return std::sqrt(gap_squared(box, {point, point}));
    };
    const Probe everywhere = Probe::around(point, best.limit);
    state_->tree.for_nearest_leaves(everywhere, distance_to, best.limit, [&](Leaf leaf) {
        const Probe probe = Probe::around(point, best.limit, mask);
        CellTree::for_touched(leaf, probe, [&](const Entry& entry) {
            best.offer(
                {state_->ids.id_of(entry.slot), distance_to({entry.anchor, entry.opposite})});
        });
    });
    best.finish();
    return Status::ok;
}

Status Quadtree::cast(const Ray& ray, std::vector<Found>& out, Layers mask,
                      std::size_t count) const {
    out.clear();
    if (const Status status = check(ray); status != Status::ok) {
        return status;
    }
    const Ray unit{ray.origin, normalised(ray.direction), ray.length, ray.radius};
    NearestSoFar best{out, count, ray.length};
    state_->tree.for_touched_along(Probe::along(unit, mask), best.limit, [&](const Entry& entry) {
        const RoundedBox swept{{entry.anchor, entry.opposite}, ray.radius};
        if (const auto contact = swept.cast(unit.origin, unit.direction, unit.length)) {
            best.offer({state_->ids.id_of(entry.slot), contact->distance});
        }
    });
    best.finish();
    return Status::ok;
}

void Quadtree::pairs(std::vector<Pair>& out, Layers mask) const {
    out.clear();
    const auto pair_up = [&](Leaf first, Leaf second, const Box& second_bounds) {
        const bool same_leaf = first.chunks == second.chunks;
        CellTree::for_touched(first, {second_bounds, mask}, [&](const Entry& one) {
            CellTree::for_touched(
                second, {{one.anchor, one.opposite}, mask}, [&](const Entry& other) {
                    if (!same_leaf || one.slot < other.slot) {
                        const auto [low, high] =
                            std::minmax(state_->ids.id_of(one.slot), state_->ids.id_of(other.slot));
                        out.push_back({low, high});
                    }
                });
        });
    };
    const CellTree& tree = state_->tree;
    tree.for_leaves(CellTree::is_occupied, [&](Leaf leaf, const Box& bounds) {
        tree.for_leaves([&](const Box& other) { return bounds.overlaps(other); },
                        [&](Leaf neighbour, const Box& neighbour_bounds) {
                            // Bounds lie in the order of their nodes, so two leaves meet once.
                            if (&bounds <= &neighbour_bounds) {
                                pair_up(leaf, neighbour, neighbour_bounds);
                            }
                        });
    });
}

void Quadtree::cells(std::vector<Box>& out) const {
    state_->tree.cells(out);
}

bool Quadtree::validate() const {
    return state_->tree.validate() && state_->tree.size() == size();
}

}  // namespace ambit
