#include <ambit/c/quadtree.h>

#include "bindings/c/twins.hpp"
#include "server/spatial/shapes.hpp"

#include <ambit/spatial/quadtree.hpp>

using namespace ambit;
using namespace ambit::c;

struct ambit_quadtree : Handle<ambit_quadtree> {
    Quadtree tree;
};

namespace {

ambit_quadtree_def quadtree_defaults() {
    const QuadtreeOptions options;
    return {.leaf_size = options.leaf_size, .smallest_cell = options.smallest_cell};
}

template <class QuadtreeHandle>
auto& tree_of(QuadtreeHandle* tree) {
    return handle(tree, "tree").tree;
}

template <class Shape>
void query_tree(const ambit_quadtree* tree, const Shape& shape, Layers mask,
                Results<ambit_id> results) {
    std::vector<EntityId>& ids = scratch<EntityId>();
    succeed(tree_of(tree).query(from_c(shape), ids, mask));
    results.take(ids);
}

ambit_found c_found(const Quadtree::Found& item) {
    return {item.id, item.distance};
}

}  // namespace

ambit_status ambit_default_quadtree_def(ambit_quadtree_def* def, size_t size) {
    return fill_def(__func__, quadtree_defaults, def, size);
}

ambit_status ambit_quadtree_create(const ambit_quadtree_def* def, ambit_quadtree** out) {
    return create(__func__, out, [&] {
        const ambit_quadtree_def in = read_def(def, quadtree_defaults);
        if (!spatial::is_size(in.smallest_cell)) {
            refuse(Status::bad_size, "smallest_cell");
        }
        return new ambit_quadtree{{}, Quadtree({in.leaf_size, in.smallest_cell})};
    });
}

void ambit_quadtree_destroy(ambit_quadtree* tree) {
    destroy(__func__, tree);
}

ambit_status ambit_quadtree_insert(ambit_quadtree* tree, const ambit_item* items, size_t count) {
    return guarded(__func__, [&] {
        Quadtree& index = tree_of(tree);
        std::vector<Quadtree::Item>& all = scratch<Quadtree::Item>();
        for (const ambit_item& item : given(items, count, "items")) {
            all.push_back({item.id, from_c(item.box), item.layers});
            succeed_at(&item - items,
                       index.find(item.id) ? Status::duplicate_id : spatial::check(all.back().box),
                       item.id);
        }
        succeed(count == 1 ? index.insert(all[0].id, all[0].box, all[0].layers) : index.load(all));
    });
}

ambit_status ambit_quadtree_move(ambit_quadtree* tree, const ambit_id* ids, const ambit_box* boxes,
                                 size_t count) {
    return guarded(__func__, [&] {
        Quadtree& index = tree_of(tree);
        edit_each(given(ids, count, "ids"), given_twins(boxes, count, "boxes"),
                  [&](EntityId id, const Box& box) { return index.move(id, box); });
    });
}

ambit_status ambit_quadtree_set_layers(ambit_quadtree* tree, ambit_id id, uint32_t layers) {
    return guarded(__func__, [&] { succeed(tree_of(tree).set_layers(id, layers), "item", id); });
}

ambit_status ambit_quadtree_remove(ambit_quadtree* tree, ambit_id id) {
    return guarded(__func__, [&] { succeed(tree_of(tree).remove(id), "item", id); });
}

ambit_status ambit_quadtree_size(const ambit_quadtree* tree, size_t* out) {
    return guarded(__func__, [&] { given(out, "out") = tree_of(tree).size(); });
}

ambit_status ambit_quadtree_find(const ambit_quadtree* tree, ambit_id id, ambit_item* out) {
    return guarded(__func__, [&] {
        const Quadtree::Item item = found(tree_of(tree).find(id), "item", id);
        given(out, "out") = {item.id, to_c(item.box), item.layers};
    });
}

ambit_status ambit_quadtree_query_box(const ambit_quadtree* tree, const ambit_box* box,
                                      uint32_t mask, ambit_id* out, size_t capacity,
                                      size_t* count) {
    return guarded(__func__,
                   [&] { query_tree(tree, given(box, "box"), mask, {out, capacity, count}); });
}

ambit_status ambit_quadtree_query_circle(const ambit_quadtree* tree, const ambit_circle* circle,
                                         uint32_t mask, ambit_id* out, size_t capacity,
                                         size_t* count) {
    return guarded(
        __func__, [&] { query_tree(tree, given(circle, "circle"), mask, {out, capacity, count}); });
}

ambit_status ambit_quadtree_query_cone(const ambit_quadtree* tree, const ambit_cone* cone,
                                       uint32_t mask, ambit_id* out, size_t capacity,
                                       size_t* count) {
    return guarded(__func__,
                   [&] { query_tree(tree, given(cone, "cone"), mask, {out, capacity, count}); });
}

ambit_status ambit_quadtree_pairs(const ambit_quadtree* tree, uint32_t mask, ambit_pair* out,
                                  size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        Results results(out, capacity, count);
        std::vector<Quadtree::Pair>& pairs = scratch<Quadtree::Pair>();
        tree_of(tree).pairs(pairs, mask);
        results.take(pairs,
                     [](Quadtree::Pair pair) { return ambit_pair{pair.first, pair.second}; });
    });
}

ambit_status ambit_quadtree_nearest(const ambit_quadtree* tree, ambit_vec2 point, uint32_t mask,
                                    ambit_found* out, size_t most, size_t* count) {
    return guarded(__func__, [&] {
        Results results(out, most, count);
        std::vector<Quadtree::Found>& items = scratch<Quadtree::Found>();
        succeed(tree_of(tree).nearest(from_c(point), most, items, mask));
        results.take(items, c_found);
    });
}

ambit_status ambit_quadtree_cast(const ambit_quadtree* tree, const ambit_ray* ray, uint32_t mask,
                                 ambit_found* out, size_t most, size_t* count) {
    return guarded(__func__, [&] {
        Results results(out, most, count);
        std::vector<Quadtree::Found>& items = scratch<Quadtree::Found>();
        succeed(tree_of(tree).cast(from_c(given(ray, "ray")), items, mask, most));
        results.take(items, c_found);
    });
}
