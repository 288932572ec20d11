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
//    8. out_of_range  no view holds the entity                           out
//    9. occluded      walls hide it from every view that holds it        out
//   10. crowded_out   `max_visible` others are nearer                    out
//   11. in_range, or in_sight for an observer with a `sight_margin`      in

namespace ambit {

/// An entity enters at a distance of `enter` or less, and leaves beyond `leave`.
struct Radii {
    float enter = 50;
    float leave = 55;

    friend bool operator==(const Radii&, const Radii&) = default;
};

/// Observers, as an entity sees them. Each audience includes those before it.
enum class Audience : std::uint8_t { nobody, owner, group, everyone };

struct EntityRules {
    SpaceId space = 0;
    Layers layers = 1;
    /// Replaces the radii of every view, for this entity: far for a tower, near for a mine.
    std::optional<Radii> range;
    std::optional<ObserverId> owner;
    std::optional<GroupId> group;
    Audience always_for = Audience::nobody;
    Audience only_for = Audience::everyone;
    /// The entity is in the sets that its parent is in, and in that of the observer whose `self`
    /// the parent is. While the parent does not exist, it is in none.
    std::optional<EntityId> parent;

    friend bool operator==(const EntityRules&, const EntityRules&) = default;
};

enum class ViewShape : std::uint8_t { circle, box, cone };

/// A viewpoint, and what can be seen from it.
struct View {
    /// The viewpoint moves with this entity, and sees nothing while the entity does not exist.
    std::optional<EntityId> follows;
    /// The viewpoint of a view that follows nothing.
    Vec2 position;
    /// For a box, half its width.
    Radii radii;
    ViewShape shape = ViewShape::circle;
    /// Box: its height over its width.
    float aspect = 1;
    /// Cone: an entity enters within `enter_angle` of `facing`, and leaves beyond `leave_angle`.
    Vec2 facing{1, 0};
    float enter_angle = 0.8F;
    float leave_angle = 0.9F;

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
    /// Keeps the nearest so many of the entities that its views hold. The nearest three quarters
    /// are always kept; for the other places, one that is in the set counts as a tenth nearer.
    std::uint32_t max_visible = no_limit;
    /// Whether the caller's filter is asked about this observer.
    bool filtered = false;
    /// Turns line of sight on. An entity is withheld only if walls hide everywhere that it can
    /// reach in this many metres from everywhere that the viewpoint can.
    std::optional<float> sight_margin;

    /// The usual observer: a player who sees a circle around their own entity.
    static ObserverRules around(EntityId entity, Radii radii = {}) {
        return {.self = entity, .views = {View{.follows = entity, .radii = radii}}};
    }

    friend bool operator==(const ObserverRules&, const ObserverRules&) = default;
};

/// The rule that decided a pair. Recordings hold these numbers, so new ones go at the end.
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
    /// From the nearest viewpoint. Infinite if the observer has none, or either of the two is gone.
    float distance = 0;
    bool entered = false;
    Reason reason = Reason::in_range;

    friend bool operator==(const Change&, const Change&) = default;
};

struct Explanation {
    /// Whether the rules put the entity in the set.
    bool visible = false;
    Reason reason = Reason::out_of_range;
    /// From the nearest viewpoint; infinite if there is none.
    float distance = 0;
    /// That view's radius for this pair: the leave radius if it is in the set, else the enter one.
    float radius = 0;

    friend bool operator==(const Explanation&, const Explanation&) = default;
};

}  // namespace ambit
