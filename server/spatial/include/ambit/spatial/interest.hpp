#pragma once

#include <ambit/spatial/interest_rules.hpp>
#include <ambit/spatial/workers.hpp>

#include <functional>
#include <memory>
#include <span>

namespace ambit {

class Walls;

struct InterestOptions {
    /// A custom visibility rule: return false to keep the entity out of the observer's set. It
    /// applies to observers with `ObserverRules::filtered` set. Every step calls it for each entity
    /// that could be in such a set and passes rules 1 to 4 in interest_rules.hpp. It runs on the
    /// step's workers, and must not throw or change the index.
    std::function<bool(ObserverId, EntityId)> filter;
    /// The walls for line of sight. They must outlive the index, and may change between steps.
    const Walls* walls = nullptr;
    /// How many steps an entity stays in a set after walls have hidden it.
    std::uint32_t linger_steps = 10;
};

struct Placement {
    EntityId entity = 0;
    Vec2 position;
};

/// What `Interest::inherit` gave an observer.
struct Inheritance {
    ObserverId observer = 0;
    /// Sorted, and only those that existed in the step.
    std::span<const EntityId> members;
};

/// The edits that the last step applied, other than entity moves. An id appears at most once in a
/// list; one that was removed and added again is in both its `removed_` and its `changed_` list.
struct Edits {
    std::span<const EntityId> removed_entities;
    /// Entities that were added, or given new rules or a new height.
    std::span<const EntityId> changed_entities;
    std::span<const ObserverId> removed_observers;
    /// Observers that were added, given new rules, or passed to `move_view` or `set_view_height`.
    std::span<const ObserverId> changed_observers;
    /// New observers that inherited at least one entity.
    std::span<const Inheritance> inherited;
};

/// Keeps, for each observer, the set of entities that it needs to know about.
///
/// Make any edits, then call `step`: sets change only there. Const calls may run on many threads at
/// once; any other call needs exclusive access.
class Interest {
public:
    explicit Interest(InterestOptions options = {});
    Interest(Interest&&) noexcept;
    Interest& operator=(Interest&&) noexcept;
    ~Interest();

    Status add_entity(EntityId entity, Vec2 position, const EntityRules& rules = {});
    Status move_entity(EntityId entity, Vec2 position);
    /// Moves many entities, faster than a call for each; fastest if each call lists them in the
    /// same order. `positions`, and `heights` unless it is empty, must be as long as `entities`. If
    /// any move is refused, none is made.
    Status move_entities(std::span<const EntityId> entities, std::span<const Vec2> positions,
                         std::span<const float> heights = {});
    /// An entity's height is 0 until it is set. Only views with a `ViewMeasure` other than `column`
    /// notice it.
    Status set_height(EntityId entity, float z);
    Status set_entity_rules(EntityId entity, const EntityRules& rules);
    /// If the id is added again before the next step, that step reports a leave and then an enter.
    Status remove_entity(EntityId entity);

    Status add_observer(ObserverId observer, const ObserverRules& rules);
    /// Continues a set that another index kept, as when a player moves between servers. The next
    /// step judges `members` as if they were in the set already: by the leave radius, with the
    /// cap's preference and with a full linger. It reports an enter for each that stays, and
    /// nothing for the rest. Until then `sees` is true of those that exist. Ids that are unknown in
    /// that step are skipped, and a second call adds to the first. Fails with `unknown_id` unless
    /// the observer was added since the last step.
    Status inherit(ObserverId observer, std::span<const EntityId> members);
    Status set_observer_rules(ObserverId observer, const ObserverRules& rules);
    /// Sets the position and facing of `views[view]`. Cheaper than `set_observer_rules`.
    Status move_view(ObserverId observer, std::size_t view, Vec2 position, Vec2 facing = {1, 0});
    /// Sets the `z` of `views[view]`.
    Status set_view_height(ObserverId observer, std::size_t view, float z);
    /// The next step reports a leave for each entity that was in the observer's set.
    Status remove_observer(ObserverId observer);

    /// Brings every set up to date, and returns `changes()`. The result, order included, is the
    /// same for any workers and on any CPU. Once its buffers have grown to fit a steady load, a
    /// step allocates nothing.
    std::span<const Change> step();
    std::span<const Change> step(Workers& workers);

    /// The enters and leaves of the last step; valid until the next step. Leaves caused by removing
    /// an entity or an observer come first. The rest are grouped by observer, with parents before
    /// their children.
    [[nodiscard]] std::span<const Change> changes() const;
    [[nodiscard]] Edits edits() const;

    /// `sees`, `set_size`, `set_of` and `observers_of` read the sets as of the last step. The last
    /// two replace the contents of `out` with sorted ids.
    [[nodiscard]] bool sees(ObserverId observer, EntityId entity) const;
    [[nodiscard]] std::size_t set_size(ObserverId observer) const;
    Status set_of(ObserverId observer, std::vector<EntityId>& out) const;
    Status observers_of(EntityId entity, std::vector<ObserverId>& out) const;
    /// Whether an entity with no special rules that appeared at `place` would be visible in one of
    /// the observer's views.
    [[nodiscard]] bool sees_place(ObserverId observer, SpaceId space, Vec2 place) const;
    [[nodiscard]] bool sees_place(ObserverId observer, SpaceId space, Vec2 place, float z) const;

    /// Says why the entity is in or out of the observer's set, using the current positions and
    /// rules. The last step's set still decides whether `max_visible` is reached, and whether the
    /// enter or the leave radius applies. Empty if either id is unknown. For a set that is at its
    /// cap, it may take as long as `set_of`.
    [[nodiscard]] std::optional<Explanation> explain(ObserverId observer, EntityId entity) const;

    /// These four return what the caller last set, or empty or null for an unknown id. The pointers
    /// are valid until the next edit.
    [[nodiscard]] std::optional<Vec2> position_of(EntityId entity) const;
    [[nodiscard]] std::optional<float> height_of(EntityId entity) const;
    [[nodiscard]] const EntityRules* entity_rules(EntityId entity) const;
    [[nodiscard]] const ObserverRules* observer_rules(ObserverId observer) const;
    [[nodiscard]] const InterestOptions& options() const;
    /// `entities` and `observers` list everything in the index. The order is stable: it changes
    /// only where something is added or removed.
    void entities(std::vector<Placement>& out) const;
    void observers(std::vector<ObserverId>& out) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ambit
