#pragma once

#include <ambit/rules/schema.hpp>

#include <set>

namespace ambit::rules {

/// Which properties and entries name which entities, so that either end can empty those that name
/// one that has gone.
class References {
public:
    struct Place {
        EntityId holder = 0;
        std::uint32_t property = 0;
        /// Only an entry has one.
        std::optional<EntryKey> key;

        friend auto operator<=>(const Place&, const Place&) = default;
    };

    void set(const Place& place, std::optional<EntityId> target) {
        if (const auto old = targets_.find(place); old != targets_.end()) {
            erase(old);
        }
        if (target) {
            targets_.emplace(place, *target);
            places_.emplace(*target, place);
        }
    }

    void forget_holder(EntityId holder) {
        for (auto next = targets_.lower_bound({holder});
             next != targets_.end() && next->first.holder == holder;) {
            erase(next++);
        }
    }

    [[nodiscard]] std::vector<Place> naming(EntityId target) const {
        std::vector<Place> found;
        for (auto next = places_.lower_bound({target, {}});
             next != places_.end() && next->first == target; ++next) {
            found.push_back(next->second);
        }
        return found;
    }

    [[nodiscard]] const std::map<Place, EntityId>& targets() const { return targets_; }

private:
    void erase(std::map<Place, EntityId>::iterator reference) {
        places_.erase({reference->second, reference->first});
        targets_.erase(reference);
    }

    std::map<Place, EntityId> targets_;
    std::set<std::pair<EntityId, Place>> places_;
};

}  // namespace ambit::rules
