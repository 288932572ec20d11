#pragma once

#include <ambit/spatial/interest.hpp>

#include <map>
#include <set>

namespace ambit::reference {

/// The interest rules by brute force: every observer against every entity, with no index and
/// nothing carried between steps but the sets. Its state is open, so that a test or a recording can
/// put anything in it; nothing is validated.
struct InterestModel {
    struct Entity {
        Vec2 position;
        EntityRules rules;
        float z = 0;
    };
    struct Observer {
        ObserverRules rules;
        /// Each member, and for how many steps in a row walls have hidden it.
        std::map<EntityId, std::uint32_t> set;
        /// For a new observer: those that the next step judges as members. See `Interest::inherit`.
        std::set<EntityId> inherited;
    };

    InterestOptions options;
    std::map<EntityId, Entity> entities;
    std::map<ObserverId, Observer> observers;
    /// The leaves of removals, which the next step reports.
    std::vector<Change> pending;
    /// Of a cone's angle. A recording may have been made with another.
    float (*cosine)(float angle) = [](float angle) { return direction_of(angle).x; };

    void remove_entity(EntityId entity);
    void remove_observer(ObserverId observer);

    /// The changes, sorted by observer and entity, with a pair's leave before its enter.
    std::vector<Change> step();

    /// As `Interest::explain`, for ids that exist.
    [[nodiscard]] Explanation explain(ObserverId observer, EntityId entity) const;
};

/// Puts changes in the order of `InterestModel::step`.
void sort_changes(std::vector<Change>& changes);

}  // namespace ambit::reference
