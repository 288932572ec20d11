#include "server/spatial/interest/step/offspring.hpp"

namespace ambit::spatial {

std::span<const std::uint32_t> Offspring::apply() {
    const Entities& entities = index_.entities;
    in_order_.resize(0);
    families_.resize(sheet_.size());
    std::fill_n(families_.data(), sheet_.size(), Family{});
    for_bits(lookouts_.cohort->used, [&](unsigned at) {
        if (const Slot self = lookouts_[at].self; self != no_slot) {
            const std::uint32_t row = row_for(self);
            families_[row].selves |= ObserverBits{1} << at;
        }
    });
    // The sheet grows by the children that are found, so the loop goes on to theirs.
    for (std::uint32_t row = 0; row < sheet_.size(); ++row) {
        if (is_child(row)) {
            settle(row);
        }
        if ((sheet_.now[row] | families_[row].selves) != 0) {
            for (const Slot child :
                 entities.children.of(entities.roster.id_of(sheet_.entity[row]))) {
                row_for(child);
            }
        }
    }
    return in_order_.all();
}

std::uint32_t Offspring::row_for(Slot entity) {
    const std::uint32_t row = sheet_.row_for(entity);
    if (row == families_.size()) {
        *families_.extend(1) = {};
    }
    return row;
}

// Climbs to the nearest ancestor whose bits are final, and then works down again.
void Offspring::settle(std::uint32_t row) {
    const Entities& entities = index_.entities;
    ancestors_.resize(0);
    while (row != Sheet::no_row && !families_[row].settled && is_child(row)) {
        *ancestors_.extend(1) = row;
        const Slot parent = entities.roster.find(*entities.rules(sheet_.entity[row]).parent);
        row = parent != no_slot ? row_for(parent) : Sheet::no_row;
    }
    for (std::size_t level = ancestors_.size(); level-- != 0;) {
        inherit(ancestors_[level],
                row != Sheet::no_row ? sheet_.now[row] | families_[row].selves : 0);
        row = ancestors_[level];
    }
}

void Offspring::inherit(std::uint32_t row, ObserverBits from_parent) {
    const Slot entity = sheet_.entity[row];
    ObserverBits bits =
        from_parent & lookouts_.admitting(index_.entities.rules(entity)) & ~families_[row].selves;
    for_bits(bits & lookouts_.filtered, [&](unsigned at) {
        if (!index_.options.filter(lookouts_[at].id, index_.entities.roster.id_of(entity))) {
            bits &= ~(ObserverBits{1} << at);
        }
    });
    sheet_.now[row] = bits;
    families_[row].settled = true;
    *in_order_.extend(1) = row;
}

}  // namespace ambit::spatial
