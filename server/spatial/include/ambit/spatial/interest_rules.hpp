#pragma once

#include <ambit/spatial/geometry.hpp>
#include <ambit/spatial/types.hpp>

#include <limits>
#include <optional>
#include <string_view>
#include <vector>

// What decides whether an entity is in an observer's interest set. The first rule that applies
// to a pair settles it:
//
//    1. self          the observer's own entity                          out
//    2. other_space   they are in different spaces                       out
//    3. other_layer   they share no layer                                out
//    4. hidden        the observer is not among `only_for`               out
//    5. filtered      the caller's filter refuses the pair               out
//    6. with_parent   the entity has a parent                            as the parent
//    7. always        the observer is among `always_for`                 in
//    8. out_of_range  no view contains the entity                        out
//    9. occluded      walls hide it from every view that contains it     out
//   10. crowded_out   `max_visible` others are nearer                    out
//   11. in_range, or in_sight for an observer with a `sight_margin`      in

namespace ambit {

/// An entity enters a set at a distance of `enter` or less, and leaves it beyond `leave`.
struct Radii {
    float enter = 50;
    float leave = 55;

    friend bool operator==(const Radii&, const Radii&) = default;
};

/// A set of observers, relative to an entity: `owner` is the entity's owner, and `group` adds the
/// observers in the entity's group. Each audience includes those before it.
enum class Audience : std::uint8_t { nobody, owner, group, everyone };

struct EntityRules {
    SpaceId space = 0;
    Layers layers = 1;
    /// The distances at which this entity is seen, overriding the radii of every view: large for a
    /// tower, small for a mine.
    std::optional<Radii> range;
    std::optional<ObserverId> owner;
    std::optional<GroupId> group;
    Audience always_for = Audience::nobody;
    Audience only_for = Audience::everyone;
    /// A child is in every set that its parent is in, and in the set of the observer whose `self`
    /// is the parent. While the parent does not exist, the child is in no set.
    std::optional<EntityId> parent;

    friend bool operator==(const EntityRules&, const EntityRules&) = default;
};

enum class ViewShape : std::uint8_t { circle, box, cone };

/// How a view treats height, which is z. A `column` ignores it. A `cylinder` also needs an entity
/// to be within `View::half_height` above or below the viewpoint. A `sphere` counts it in every
/// distance; a box then reaches up and down by half its width, and a cone's angle is still taken in
/// the plane.
enum class ViewMeasure : std::uint8_t { column, cylinder, sphere };

/// A viewpoint, and what can be seen from it.
struct View {
    /// The viewpoint moves with this entity, and sees nothing while the entity does not exist.
    std::optional<EntityId> follows;
    /// The viewpoint, if `follows` is empty.
    Vec2 position;
    /// For a box, the radii are half its width.
    Radii radii;
    ViewShape shape = ViewShape::circle;
    /// For a box, its size along y divided by its width.
    float aspect = 1;
    /// An entity enters a cone within `enter_angle` of `facing`, and leaves beyond `leave_angle`.
    Vec2 facing{1, 0};
    float enter_angle = 0.8F;
    float leave_angle = 0.9F;
    ViewMeasure measure = ViewMeasure::column;
    /// The viewpoint's height: above the entity that it follows, or else above 0.
    float z = 0;
    /// For a cylinder. An entity's `range` does not replace it.
    Radii half_height;

    friend bool operator==(const View&, const View&) = default;
};

struct ObserverRules {
    static constexpr std::size_t max_views = 64;
    static constexpr std::uint32_t no_limit = std::numeric_limits<std::uint32_t>::max();

    std::optional<EntityId> self;
    std::vector<View> views;
    SpaceId space = 0;
    Layers layers = all_layers;
    std::vector<GroupId> groups;
    /// Caps how many entities the views put in the set; the nearest are kept. With a cap of 100,
    /// the nearest 75 are always kept. For the last quarter of the places, an entity that is
    /// already in the set counts as 10% nearer, so that it does not flicker in and out.
    std::uint32_t max_visible = no_limit;
    /// Whether `InterestOptions::filter` applies to this observer.
    bool filtered = false;
    /// Turns line of sight on, with a margin in metres for movement. Walls keep an entity out only
    /// if it would stay hidden however it and the viewpoint each moved, by up to this distance.
    std::optional<float> sight_margin;
    /// For line of sight past walls that have heights: how far above its height an entity may show.
    /// The viewpoint is at `View::z`, whatever the view's `measure`. See `Walls::hides3`.
    float sight_stature = 2;

    /// The usual observer: a player who sees a circle around their own entity.
    static ObserverRules around(EntityId entity, Radii radii = {}) {
        return {.self = entity, .views = {View{.follows = entity, .radii = radii}}};
    }

    friend bool operator==(const ObserverRules&, const ObserverRules&) = default;
};

/// The rule that put an entity in a set or kept it out. Recordings store these values, so add new
/// ones at the end.
enum class Reason : std::uint8_t {
    in_range,
    in_sight,
    always,
    with_parent,
    self,
    other_space,
    other_layer,
    hidden,
    filtered,
    out_of_range,
    occluded,
    crowded_out,
    destroyed,
    observer_removed,
};

/// The enumerator's own name, as the interest log spells it.
[[nodiscard]] std::string_view name_of(Reason reason);

/// An entity entered or left an observer's set.
struct Change {
    ObserverId observer = 0;
    EntityId entity = 0;
    /// The entity's distance from the observer's nearest viewpoint. Infinite if the observer has no
    /// viewpoint, or if the observer or the entity was removed.
    float distance = 0;
    bool entered = false;
    Reason reason = Reason::in_range;

    friend bool operator==(const Change&, const Change&) = default;
};

struct Explanation {
    /// Whether the rules put the entity in the set.
    bool visible = false;
    Reason reason = Reason::out_of_range;
    /// The entity's distance from the observer's nearest viewpoint; infinite if there is none.
    float distance = 0;
    /// The radius that applies to the entity in the nearest view: the leave radius if the entity is
    /// in the set, else the enter radius.
    float radius = 0;

    friend bool operator==(const Explanation&, const Explanation&) = default;
};

}  // namespace ambit
