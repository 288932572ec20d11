#include "server/inspector/questions/recorded_model.hpp"

#include <stdexcept>

namespace ambit::inspector {

RecordedModel::RecordedModel(const journal::RunInfo& info) {
    model.options.walls = info.uses_walls ? &walls : nullptr;
    model.options.linger_steps = info.linger_steps;
    if (!info.own_cosine) {
        model.cosine = [](float angle) { return std::cos(angle); };
    }
}

void RecordedModel::put_entity(EntityId entity, Vec2 position, float z, const EntityRules& rules) {
    model.entities[entity] = {position, rules, z};
}

void RecordedModel::put_observer(ObserverId id, const journal::RunState::Observer& observer) {
    reference::InterestModel::Observer& kept = model.observers[id];
    kept.rules = observer.rules;
    std::erase_if(kept.set, [&](const auto& member) {
        return !std::ranges::binary_search(observer.set, member.first);
    });
    for (const EntityId entity : observer.set) {
        kept.set.try_emplace(entity, 0);
    }
}

void RecordedModel::load_walls(const journal::RunState& state) {
    walls = {};
    for (const auto& [id, wall] : state.walls) {
        put_wall(id, wall.get());
    }
    for (const auto& [space, share] : state.shares) {
        put_share(space, share.get());
    }
}

void RecordedModel::edit_walls(const journal::Frame& frame, const journal::RunState& after) {
    for (const auto& [id, wall] : frame.walls) {
        put_wall(id, wall.get());
    }
    // The game may report a tick's shares in any order, and only their outcome is free of chains.
    for (const journal::Frame::ShareEdit& edit : frame.shares) {
        put_share(edit.space, nullptr);
    }
    for (const journal::Frame::ShareEdit& edit : frame.shares) {
        put_share(edit.space, after.share_of(edit.space));
    }
}

void RecordedModel::put_share(SpaceId space, const journal::Share* share_or_none) {
    if (walls.source_of(space)) {
        require(walls.unshare(space));
    }
    if (share_or_none != nullptr && walls.share(space, share_or_none->source) != Status::ok) {
        throw std::invalid_argument("in the recording, space " + std::to_string(space) +
                                    " shares walls with itself or in a chain");
    }
}

void RecordedModel::put_wall(WallId id, const Wall* wall_or_none) {
    if (walls.find(id) != nullptr) {
        require(walls.remove(id));
    }
    if (wall_or_none != nullptr && walls.add(id, *wall_or_none) != Status::ok) {
        throw std::invalid_argument("the recording's wall " + std::to_string(id) + " is not valid");
    }
}

void RecordedModel::check_ancestors(EntityId entity) const {
    auto next = model.entities.find(entity);
    for (std::size_t depth = 0; next != model.entities.end() && next->second.rules.parent;
         ++depth) {
        if (depth > model.entities.size()) {
            throw std::invalid_argument("in the recording, the parents of entity " +
                                        std::to_string(entity) + " form a loop");
        }
        next = model.entities.find(*next->second.rules.parent);
    }
}

}  // namespace ambit::inspector
