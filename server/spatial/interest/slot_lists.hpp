#pragma once

#include "server/base/assert.hpp"
#include "server/base/id_table.hpp"

#include <span>

namespace ambit::spatial {

/// Lists of slots, by key. A slot is in at most one list, and each call takes constant time.
class SlotLists {
public:
    void add(std::uint64_t key, Slot slot) {
        Slot list = keys_.find(key);
        if (list == no_slot) {
            list = keys_.insert(key);
            lists_.resize(keys_.slots());
        }
        places_.resize(std::max<std::size_t>(places_.size(), slot + 1));
        places_[slot] = static_cast<std::uint32_t>(lists_[list].size());
        lists_[list].push_back(slot);
    }

    void remove(std::uint64_t key, Slot slot) {
        const Slot list = keys_.find(key);
        AMBIT_ASSERT(list != no_slot && lists_[list][places_[slot]] == slot);
        std::vector<Slot>& slots = lists_[list];
        slots[places_[slot]] = slots.back();
        places_[slots.back()] = places_[slot];
        slots.pop_back();
        if (slots.empty()) {
            keys_.erase(list);
        }
    }

    [[nodiscard]] std::span<const Slot> of(std::uint64_t key) const {
        const Slot list = keys_.find(key);
        return list == no_slot ? std::span<const Slot>() : lists_[list];
    }

    [[nodiscard]] bool empty() const { return keys_.size() == 0; }

private:
    IdTable keys_;
    std::vector<std::vector<Slot>> lists_;
    /// Where each slot is in its list.
    std::vector<std::uint32_t> places_;
};

}  // namespace ambit::spatial
