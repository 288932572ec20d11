#pragma once

#include "server/base/assert.hpp"

#include <cstdint>
#include <utility>
#include <vector>

namespace ambit::inline base {

/// A small dense number that stands for one of the caller's ids, and indexes our arrays.
using Slot = std::uint32_t;
inline constexpr Slot no_slot = ~Slot{0};

/// Gives each 64-bit id a slot.
class IdTable {
public:
    [[nodiscard]] Slot find(std::uint64_t id) const {
        Slot slot = heads_[bucket_of(id)];
        while (slot != no_slot && ids_[slot] != id) {
            slot = next_[slot];
        }
        return slot;
    }

    /// The id must not be in the table.
    Slot insert(std::uint64_t id) {
        AMBIT_ASSERT(find(id) == no_slot);
        if (++size_ > heads_.size()) {
            grow();
        }
        Slot slot = free_;
        if (slot == no_slot) {
            slot = static_cast<Slot>(ids_.size());
            ids_.push_back(id);
            next_.push_back(no_slot);
        } else {
            free_ = next_[slot];
            ids_[slot] = id;
        }
        link(slot);
        return slot;
    }

    /// Forgets the id, but keeps the slot and its `id_of` until `release`.
    void unlink(Slot slot) {
        AMBIT_ASSERT(slot < slots() && find(ids_[slot]) == slot);
        Slot* link = &heads_[bucket_of(ids_[slot])];
        while (*link != slot) {
            link = &next_[*link];
        }
        *link = next_[slot];
        --size_;
    }

    void release(Slot slot) { next_[slot] = std::exchange(free_, slot); }

    void erase(Slot slot) {
        unlink(slot);
        release(slot);
    }

    [[nodiscard]] const std::uint64_t& id_of(Slot slot) const { return ids_[slot]; }
    [[nodiscard]] std::size_t size() const { return size_; }
    /// Every slot is below this.
    [[nodiscard]] std::size_t slots() const { return ids_.size(); }

private:
    // Most callers count their ids up and move them in that order. Keeping the low bits as they are
    // makes that a straight read of memory; chains, unlike probing, do not suffer from such runs.
    [[nodiscard]] std::size_t bucket_of(std::uint64_t id) const {
        const std::uint64_t scattered = ((id >> bits_) * 0x9E3779B97F4A7C15ULL) >> (64 - bits_);
        return (id + scattered) & (heads_.size() - 1);
    }

    void link(Slot slot) { next_[slot] = std::exchange(heads_[bucket_of(ids_[slot])], slot); }

    void grow() {
        const std::vector<Slot> chains = std::exchange(heads_, {});
        heads_.assign(std::size_t{1} << ++bits_, no_slot);
        for (Slot slot : chains) {
            while (slot != no_slot) {
                link(std::exchange(slot, next_[slot]));
            }
        }
    }

    unsigned bits_ = 2;
    std::vector<Slot> heads_ = std::vector<Slot>(4, no_slot);
    std::vector<Slot> next_;
    std::vector<std::uint64_t> ids_;
    Slot free_ = no_slot;
    std::size_t size_ = 0;
};

}  // namespace ambit::inline base
