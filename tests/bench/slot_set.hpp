#pragma once

#include "server/base/assert.hpp"
#include "server/base/block_pool.hpp"
#include "server/base/compiler.hpp"
#include "server/base/id_table.hpp"
#include "server/base/prefetch.hpp"

namespace ambit::bench {

/// A pair whose membership may have changed.
struct Suspect {
    Slot observer;
    Slot entity;
    float distance_squared;
};

using SetPool = BlockPool<Slot>;

/// A hash set of slots. A step touches a set only when a pair crosses a ring, so the set is rarely
/// in the cache; hashing makes that one line, which can be fetched ahead, whatever the set's size.
class SlotSet {
public:
    [[nodiscard]] std::uint32_t size() const { return size_; }

    [[nodiscard]] bool contains(Slot slot) const {
        return size_ != 0 && cells_[probe(slot)] == slot;
    }

    void prefetch(Slot slot) const { prefetch_line(cells_ + home_of(slot)); }

    /// False if it was there already.
    bool insert(Slot slot, SetPool& pool) {
        AMBIT_ASSERT(slot != no_slot);
        if (size_ >= capacity() - capacity() / 4) [[unlikely]] {
            resize(std::max(order_ + 1, min_order), pool);
        }
        Slot& cell = cells_[probe(slot)];
        const bool added = cell != slot;
        cell = slot;
        size_ += added ? 1 : 0;
        return added;
    }

    /// False if it was not there.
    bool erase(Slot slot, SetPool& pool) {
        if (size_ == 0) {
            return false;
        }
        std::uint32_t hole = probe(slot);
        if (cells_[hole] != slot) {
            return false;
        }
        // Closing the hole, rather than marking it, keeps a long-lived set as fast as a new one.
        const std::uint32_t mask = capacity() - 1;
        for (std::uint32_t at = (hole + 1) & mask; cells_[at] != no_slot; at = (at + 1) & mask) {
            const Slot other = cells_[at];
            const bool may_move = ((at - home_of(other)) & mask) >= ((at - hole) & mask);
            cells_[hole] = other;
            hole = may_move ? at : hole;
        }
        cells_[hole] = no_slot;
        if (--size_ < capacity() / 16) [[unlikely]] {
            resize(std::max(order_ - 2, min_order), pool);
        }
        return true;
    }

    void clear(SetPool& pool) {
        if (cells_ != nullptr) {
            pool.give_back(cells_, order_);
        }
        *this = {};
    }

    template <class Visit>
    void for_each(Visit visit) const {
        for (std::uint32_t at = 0; at < capacity(); ++at) {
            if (cells_[at] != no_slot) {
                visit(cells_[at]);
            }
        }
    }

private:
    static constexpr unsigned min_order = 3;

    [[nodiscard]] std::uint32_t capacity() const { return (1U << order_) & ~1U; }

    [[nodiscard]] std::uint32_t home_of(Slot slot) const {
        return static_cast<std::uint32_t>((std::uint64_t{slot * 0x9E3779B1U} << order_) >> 32);
    }

    /// Where the slot is, or else where it would go.
    [[nodiscard]] std::uint32_t probe(Slot slot) const {
        std::uint32_t at = home_of(slot);
        while (cells_[at] != slot && cells_[at] != no_slot) {
            at = (at + 1) & (capacity() - 1);
        }
        return at;
    }

    AMBIT_NOINLINE void resize(unsigned order, SetPool& pool) {
        AMBIT_ASSERT(size_ < 1U << order);
        SlotSet old = *this;
        cells_ = pool.take(order);
        order_ = order;
        std::fill_n(cells_, capacity(), no_slot);
        old.for_each([&](Slot slot) { cells_[probe(slot)] = slot; });
        old.clear(pool);
    }

    Slot* cells_ = nullptr;
    std::uint32_t size_ = 0;
    unsigned order_ = 0;
};

}  // namespace ambit::bench
