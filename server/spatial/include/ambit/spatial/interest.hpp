#pragma once

#include <ambit/spatial/interest_rules.hpp>
#include <ambit/spatial/workers.hpp>

#include <functional>
#include <memory>
#include <span>

namespace ambit {

class Walls;

struct InterestOptions {
    /// Asked in every step about each pair of a `filtered` observer that gets as far as this rule
    /// and could be in its set; false keeps the entity out. It is called from the step's workers,
    /// and must not throw or change the index.
    std::function<bool(ObserverId, EntityId)> filter;
    /// For line of sight. They must outlive the index, and may change between steps.
    const Walls* walls = nullptr;
    /// How many steps an entity stays in a set after walls have hidden it.
    std::uint32_t linger_steps = 10;
};

struct Placement {
    EntityId entity = 0;
    Vec2 position;
};

/// What the caller did, other than move entities, between the last step and the one before. Each
/// id is listed once; one that was removed and added again is in both of its lists.
struct Edits {
    std::span<const EntityId> removed_entities;
    /// Added, or given new rules.
    std::span<const EntityId> changed_entities;
    std::span<const ObserverId> removed_observers;
    std::span<const ObserverId> changed_observers;
};

/// Keeps, for each observer, the set of entities that it needs to know about.
///
/// Make any edits, then call `step`: sets change only there. Const calls may run on many threads
/// at once; any other call needs the index to itself.
class Interest {
public:
    explicit Interest(InterestOptions options = {});
    Interest(Interest&&) noexcept;
    Interest& operator=(Interest&&) noexcept;
    ~Interest();

    Status add_entity(EntityId entity, Vec2 position, const EntityRules& rules = {});
    Status move_entity(EntityId entity, Vec2 position);
    Status set_entity_rules(EntityId entity, const EntityRules& rules);
    /// If the id is added again before the next step, that step gives a leave and then an enter.
    Status remove_entity(EntityId entity);

    Status add_observer(ObserverId observer, const ObserverRules& rules);
    Status set_observer_rules(ObserverId observer, const ObserverRules& rules);
    /// Moves and turns one view, at less cost than new rules.
    Status move_view(ObserverId observer, std::size_t view, Vec2 position, Vec2 facing = {1, 0});
    /// The next step closes its set with leaves.
    Status remove_observer(ObserverId observer);

    /// Brings every set up to date, and returns `changes()`. The result, order included, is the
    /// same for any workers and on any CPU. Once warm, a step at steady load allocates nothing.
    std::span<const Change> step();
    std::span<const Change> step(Workers& workers);

    /// What the last step changed; valid until the next. First come the leaves of what was removed;
    /// after those, each observer's changes are together, with parents before their children.
    [[nodiscard]] std::span<const Change> changes() const;
    [[nodiscard]] Edits edits() const;

    /// The sets, as of the last step. Lists replace what `out` held, and are sorted.
    [[nodiscard]] bool sees(ObserverId observer, EntityId entity) const;
    [[nodiscard]] std::size_t set_size(ObserverId observer) const;
    Status set_of(ObserverId observer, std::vector<EntityId>& out) const;
    Status observers_of(EntityId entity, std::vector<ObserverId>& out) const;
    /// Whether a view of the observer would hold an ordinary entity that appeared at `place`.
    [[nodiscard]] bool sees_place(ObserverId observer, SpaceId space, Vec2 place) const;

    /// Which rule decides the pair, given the present positions and rules. Only the cut of
    /// `max_visible` is that of the last step. Empty if either id is unknown.
    [[nodiscard]] std::optional<Explanation> explain(ObserverId observer, EntityId entity) const;

    /// What the caller has set. Empty or null for an unknown id; valid until the next edit.
    [[nodiscard]] std::optional<Vec2> position_of(EntityId entity) const;
    [[nodiscard]] const EntityRules* entity_rules(EntityId entity) const;
    [[nodiscard]] const ObserverRules* observer_rules(ObserverId observer) const;
    [[nodiscard]] const InterestOptions& options() const;
    /// Everything in the index, in an order that changes only where something is added or removed.
    void entities(std::vector<Placement>& out) const;
    void observers(std::vector<ObserverId>& out) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ambit
