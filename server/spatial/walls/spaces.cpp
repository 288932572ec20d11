#include "server/spatial/walls/spaces.hpp"

#include <algorithm>
#include <utility>

namespace ambit::spatial {

WallTrees& WallSpaces::own(SpaceId space, Tier tier) {
    const Slot slot = find_or_add(space);
    std::unique_ptr<Tiers>& tiers = spaces_[slot].own;
    if (!tiers) {
        tiers = std::make_unique<Tiers>();
    }
    std::optional<WallTrees>& trees = (*tiers)[tier];
    if (!trees) {
        trees.emplace(edge_storage_, edges_, solid_storage_);
    }
    return *trees;
}

void WallSpaces::drop_own(SpaceId space, Tier tier) {
    const Slot slot = ids_.find(space);
    Tiers& tiers = *spaces_[slot].own;
    tiers[tier].reset();
    if (!tiers[at_height_zero] && !tiers[at_other_heights]) {
        spaces_[slot].own.reset();
    }
    erase_if_unused(slot);
}

Status WallSpaces::share(SpaceId space, SpaceId source) {
    if (source_of(space)) {
        return Status::duplicate_id;
    }
    const Slot known = ids_.find(space);
    if (space == source || source_of(source) || (known != no_slot && spaces_[known].sharers > 0)) {
        return Status::bad_parent;
    }
    const Slot source_slot = find_or_add(source);
    const Slot slot = find_or_add(space);
    spaces_[slot].source = source_slot;
    ++spaces_[source_slot].sharers;
    return Status::ok;
}

Status WallSpaces::unshare(SpaceId space) {
    if (!source_of(space)) {
        return Status::unknown_id;
    }
    const Slot slot = ids_.find(space);
    const Slot source_slot = std::exchange(spaces_[slot].source, no_slot);
    --spaces_[source_slot].sharers;
    erase_if_unused(slot);
    erase_if_unused(source_slot);
    return Status::ok;
}

std::optional<SpaceId> WallSpaces::source_of(SpaceId space) const {
    const Slot slot = ids_.find(space);
    if (slot == no_slot || spaces_[slot].source == no_slot) {
        return std::nullopt;
    }
    return static_cast<SpaceId>(ids_.id_of(spaces_[slot].source));
}

void WallSpaces::sharing_spaces(std::vector<SpaceId>& out) const {
    out.clear();
    for (Slot slot = 0; slot < spaces_.size(); ++slot) {
        if (spaces_[slot].source != no_slot) {
            out.push_back(static_cast<SpaceId>(ids_.id_of(slot)));
        }
    }
    std::ranges::sort(out);
}

Slot WallSpaces::find_or_add(SpaceId space) {
    Slot slot = ids_.find(space);
    if (slot == no_slot) {
        slot = ids_.insert(space);
        spaces_.resize(ids_.slots());
    }
    return slot;
}

void WallSpaces::erase_if_unused(Slot slot) {
    const Space& space = spaces_[slot];
    if (!space.own && space.source == no_slot && space.sharers == 0) {
        ids_.erase(slot);
    }
}

}  // namespace ambit::spatial
