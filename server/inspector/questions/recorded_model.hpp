#pragma once

#include "server/journal/run_state.hpp"
#include "server/spatial/reference/interest_model.hpp"

namespace ambit::inspector {

/// The brute-force model, filled from a recording. What no index would have accepted throws
/// std::invalid_argument.
class RecordedModel {
public:
    explicit RecordedModel(const journal::RunInfo& info);
    RecordedModel(const RecordedModel&) = delete;
    RecordedModel& operator=(const RecordedModel&) = delete;

    void put_entity(EntityId entity, Vec2 position, float z, const EntityRules& rules);
    /// Gives the observer the recorded set. How long walls have hidden each member is not recorded,
    /// so it is kept for those that the model had, and is 0 for the others.
    void put_observer(ObserverId id, const journal::RunState::Observer& observer);
    /// Takes all the walls and shares of a state, in place of those that it had.
    void load_walls(const journal::RunState& state);
    /// Takes a frame's edits to walls and shares. `after` is the state that the frame led to.
    void edit_walls(const journal::Frame& frame, const journal::RunState& after);

    /// Throws if the entity is its own ancestor, which the model would follow for ever.
    void check_ancestors(EntityId entity) const;

    reference::InterestModel model;
    Walls walls;

private:
    void put_wall(WallId id, const Wall* wall_or_none);
    void put_share(SpaceId space, const journal::Share* share_or_none);
};

}  // namespace ambit::inspector
