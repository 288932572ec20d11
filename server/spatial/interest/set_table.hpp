#pragma once

#include "server/spatial/column.hpp"
#include "server/spatial/interest/sight.hpp"

namespace ambit::spatial {

/// A member of a set that walls hide, and for how many steps they have.
struct Lingering {
    Slot entity = no_slot;
    std::uint32_t steps = 0;
};

/// Says where a cohort's rows for some entities are: those of a chunk of a tree, or just one.
struct RowLink {
    /// The first of the entities.
    Slot entity = no_slot;
    std::uint32_t row = 0;
    std::uint32_t rows = 0;
    std::uint32_t cohort = 0;
    /// The link before this one that starts with the same entity.
    std::uint32_t earlier = 0;
};

/// The interest sets that one job wrote in one step. Each cohort has a run of rows: one for each
/// entity near it, with a bit for each observer whose set holds that entity. A run is a whole
/// number of chunks long, and its unused rows have `no_slot` and no bits.
struct SetTable {
    void clear() {
        entities.resize(0);
        observers.resize(0);
        links.resize(0);
        lingering.resize(0);
    }

    /// Calls `visit(link)` for each link that starts with the entity, given the last of them.
    /// Nothing clears old link numbers: a stale one leads forward, or to another entity.
    template <class Visit>
    void for_links_of(Slot entity, std::size_t last, Visit visit) const {
        for (std::size_t end = links.size(); last < end && links[last].entity == entity;
             end = std::exchange(last, links[last].earlier)) {
            visit(links[last]);
        }
    }

    Column<Slot> entities;
    Column<ObserverBits> observers;
    Column<RowLink> links;
    Column<Lingering> lingering;
};

/// Consecutive rows of a table, or consecutive elements of its `lingering`.
struct TableRange {
    const SetTable* table = nullptr;
    std::uint32_t first = 0;
    std::uint32_t count = 0;

    [[nodiscard]] std::span<const Slot> entities() const { return part_of(&SetTable::entities); }
    [[nodiscard]] std::span<const ObserverBits> observers() const {
        return part_of(&SetTable::observers);
    }
    [[nodiscard]] std::span<const Lingering> lingering() const {
        return part_of(&SetTable::lingering);
    }

private:
    template <class Element>
    [[nodiscard]] std::span<const Element> part_of(Column<Element> SetTable::* column) const {
        return count == 0 ? std::span<const Element>()
                          : (table->*column).all().subspan(first, count);
    }
};

}  // namespace ambit::spatial
