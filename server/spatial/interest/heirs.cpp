#include "server/spatial/interest/heirs.hpp"

#include "server/spatial/tree/chunk.hpp"

#include <algorithm>
#include <utility>

namespace ambit::spatial {

void Heirs::add(Slot observer, std::span<const EntityId> members) {
    std::vector<EntityId>& all = waiting_[observer];
    all.insert(all.end(), members.begin(), members.end());
    std::ranges::sort(all);
    all.erase(std::ranges::unique(all).begin(), all.end());
}

bool Heirs::inherits(Slot observer, EntityId entity) const {
    const auto found = waiting_.find(observer);
    return found != waiting_.end() && std::ranges::binary_search(found->second, entity);
}

void Heirs::seat(const Roster& observers, const Roster& entities, Cohorts& cohorts) {
    seated_ = std::exchange(waiting_, {});
    applied_.clear();
    table_.clear();
    for (auto& [observer, members] : seated_) {
        std::erase_if(members, [&](EntityId id) { return entities.find(id) == no_slot; });
        if (members.empty() || !observers.is_live(observer)) {
            continue;
        }
        const std::size_t first = table_.entities.size();
        const std::size_t count = (members.size() + Chunk::lanes - 1) / Chunk::lanes * Chunk::lanes;
        Slot* const slots = table_.entities.extend(count);
        ObserverBits* const bits = table_.observers.extend(count);
        for (std::size_t row = 0; row < count; ++row) {
            slots[row] = row < members.size() ? entities.find(members[row]) : no_slot;
            bits[row] = row < members.size() ? 1 : 0;
        }
        cohorts.bequeath(observer, {&table_, static_cast<std::uint32_t>(first),
                                    static_cast<std::uint32_t>(count)});
        applied_.push_back({observers.id_of(observer), members});
    }
}

void forget_inherited(Cohort& cohort, std::span<ObserverBits> was) {
    const ObserverBits others = ~std::exchange(cohort.heirs, 0);
    for (ObserverBits& bits : was) {
        bits &= others;
    }
}

}  // namespace ambit::spatial
