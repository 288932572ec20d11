#include "tests/simulation/witness.hpp"

#include <utility>

namespace ambit::test {

void Witness::require(bool holds, int guarantee, const std::string& fault, std::uint64_t id) {
    if (!holds && complaint_.empty()) {
        complaint_ =
            "guarantee " + std::to_string(guarantee) + ": " + fault + ' ' + std::to_string(id);
    }
}

EntityId Witness::parent_of(EntityId entity) const {
    const auto thing = ledger_.things.find(entity);
    return thing != ledger_.things.end() ? thing->second.parent : 0;
}

void Witness::note_space(Tick tick, SpaceId space) {
    visited_.insert(space);
    // To go and come back within one tick is no change.
    arrivals_.erase(tick);
    if (arrivals_.empty() || arrivals_.rbegin()->second.first != space) {
        arrivals_[tick] = {space, ledger_.last_wall};
    }
}

Blob Witness::input(Client& client) {
    const OwnState* const own = client.own();
    if (own == nullptr) {
        return {};
    }
    const std::pair place(own->space, own->jumps);
    if (std::exchange(walls_checked_at_, place) == place) {
        return {};
    }
    if (const auto opened = ledger_.map_walls.find(own->space); opened != ledger_.map_walls.end()) {
        std::vector<WallId> held;
        client.walls().ids(held);
        std::erase_if(held, [&](WallId wall) {
            return client.walls().find(wall)->space != own->space ||
                   !client.walls().find(wall)->solid;
        });
        require(held.size() >= opened->second, 1, "played without the map of space", own->space);
    }
    const WallId last_due = std::prev(arrivals_.upper_bound(own->tick))->second.second;
    for (const auto& [wall, space] : ledger_.walls) {
        const bool is_held = client.walls().find(wall) != nullptr;
        require(is_held || space != own->space || wall > last_due, 1, "played without wall", wall);
        require(!is_held || visited_.contains(space), 1, "was sent another space's wall", wall);
    }
    return {};
}

void Witness::on_enter(Client& /*client*/, const Replica& entity) {
    const EntityId parent = parent_of(entity.id());
    require(parent == 0 || held_.contains(parent), 2, "before its parent came entity", entity.id());
    held_.insert(entity.id());
}

void Witness::on_leave(Client& client, const Replica& entity, bool destroyed) {
    held_.erase(entity.id());
    // A new connection's welcome has everything leave, in any order.
    if (client.phase() != Client::Phase::playing) {
        expected_.clear();
        return;
    }
    for (const EntityId other : held_) {
        require(parent_of(other) != entity.id(), 2, "before its child left entity", entity.id());
    }
    if (destroyed) {
        check_last_state(entity);
    }
}

void Witness::check_last_state(const Replica& entity) {
    const auto found = ledger_.things.find(entity.id());
    if (found == ledger_.things.end()) {
        return;
    }
    const Ledger::Thing& thing = found->second;
    require(entity.get("charge").number == thing.last_charge, 4, "an old value in entity",
            entity.id());
    // It is not drawn at the very tick of its destroy.
    const auto latest = static_cast<Moment>(entity.updated_at());
    const std::optional<Pose> pose =
        entity.pose_at(latest) ? entity.pose_at(latest) : entity.pose_at(latest - 1e-3);
    require(
        !pose || thing.has_jumped || distance(pose->position, thing.last_position.value()) < 0.05F,
        4, "an old position of entity", entity.id());
}

void Witness::on_event(Client& client, const Event& event) {
    if (event.type == 0) {
        return;
    }
    require(event.type > std::exchange(last_event_, event.type), 3, "out of turn came event",
            event.type);
    expected_.erase(event.type);
    require(client.is_link_down() || expected_.empty() || *expected_.begin() > event.type, 3,
            "an event was skipped before", event.type);
    if (event.entity) {
        const Replica* const entity = client.find(*event.entity);
        require(entity != nullptr, 3, "without its entity came event", event.type);
        require(entity == nullptr || entity->get("health").number >= event.type, 3,
                "before its properties came event", event.type);
    }
}

void Witness::on_link(Client& /*client*/, LinkChange change) {
    if (change == LinkChange::resumed) {
        expected_.clear();
    }
}

}  // namespace ambit::test
