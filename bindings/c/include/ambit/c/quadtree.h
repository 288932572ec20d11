/// The quadtree: what is here, what is nearest, and what overlaps.
#ifndef AMBIT_C_QUADTREE_H
#define AMBIT_C_QUADTREE_H

#include <ambit/c/base.h>

/// An index of points and boxes in the plane. Edits take effect at once. A query finds the items
/// that share a layer with its `mask`, in an order that depends only on the calls made so far.
typedef struct ambit_quadtree ambit_quadtree;

typedef struct ambit_quadtree_def {
    uint32_t size;
    /// A leaf splits when it holds more than this many items (32).
    uint32_t leaf_size;
    /// The least width of a cell, however many items it holds (0.25).
    float smallest_cell;
} ambit_quadtree_def;

typedef struct ambit_item {
    ambit_id id;
    ambit_box box;
    uint32_t layers;
} ambit_item;

typedef struct ambit_found {
    ambit_id id;
    float distance;
} ambit_found;

/// The lower id is first.
typedef struct ambit_pair {
    ambit_id first, second;
} ambit_pair;

AMBIT_API ambit_status ambit_default_quadtree_def(ambit_quadtree_def* def, size_t size);

AMBIT_API ambit_status ambit_quadtree_create(const ambit_quadtree_def* def, ambit_quadtree** out);
AMBIT_API void ambit_quadtree_destroy(ambit_quadtree* tree);

AMBIT_API ambit_status ambit_quadtree_insert(ambit_quadtree* tree, const ambit_item* items,
                                             size_t count);
/// Stops at the first move that is refused, and the error gives its index. Those before it stay.
AMBIT_API ambit_status ambit_quadtree_move(ambit_quadtree* tree, const ambit_id* ids,
                                           const ambit_box* boxes, size_t count);
AMBIT_API ambit_status ambit_quadtree_set_layers(ambit_quadtree* tree, ambit_id id,
                                                 uint32_t layers);
AMBIT_API ambit_status ambit_quadtree_remove(ambit_quadtree* tree, ambit_id id);

AMBIT_API ambit_status ambit_quadtree_size(const ambit_quadtree* tree, size_t* out);
AMBIT_API ambit_status ambit_quadtree_find(const ambit_quadtree* tree, ambit_id id,
                                           ambit_item* out);

/// These find every item that overlaps or touches the shape.
AMBIT_API ambit_status ambit_quadtree_query_box(const ambit_quadtree* tree, const ambit_box* box,
                                                uint32_t mask, ambit_id* out, size_t capacity,
                                                size_t* count);
AMBIT_API ambit_status ambit_quadtree_query_circle(const ambit_quadtree* tree,
                                                   const ambit_circle* circle, uint32_t mask,
                                                   ambit_id* out, size_t capacity, size_t* count);
AMBIT_API ambit_status ambit_quadtree_query_cone(const ambit_quadtree* tree, const ambit_cone* cone,
                                                 uint32_t mask, ambit_id* out, size_t capacity,
                                                 size_t* count);
/// Lists each pair that overlaps or touches, once.
AMBIT_API ambit_status ambit_quadtree_pairs(const ambit_quadtree* tree, uint32_t mask,
                                            ambit_pair* out, size_t capacity, size_t* count);

/// These two find up to `most` items, nearest first: those around a point, and those on a ray.
AMBIT_API ambit_status ambit_quadtree_nearest(const ambit_quadtree* tree, ambit_vec2 point,
                                              uint32_t mask, ambit_found* out, size_t most,
                                              size_t* count);
AMBIT_API ambit_status ambit_quadtree_cast(const ambit_quadtree* tree, const ambit_ray* ray,
                                           uint32_t mask, ambit_found* out, size_t most,
                                           size_t* count);

#endif
