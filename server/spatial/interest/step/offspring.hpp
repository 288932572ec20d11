#pragma once

#include "server/spatial/interest/step/lookouts.hpp"
#include "server/spatial/interest/step/sheet.hpp"

namespace ambit::spatial {

/// The rule of `parent`: puts each child in the sheet's `now` wherever its parent is.
class Offspring {
public:
    Offspring(const InterestIndex& index, Lookouts& lookouts, Sheet& sheet)
        : index_(index), lookouts_(lookouts), sheet_(sheet) {}

    /// Returns the rows of the children, each after its parent's.
    std::span<const std::uint32_t> apply();

    /// Children are in no tree, so a searched row needs no look at the rules.
    [[nodiscard]] bool is_child(std::uint32_t row) const {
        return row >= sheet_.searched() && index_.entities.rules(sheet_.entity[row]).parent;
    }

private:
    struct Family {
        /// The observers whose own entity this is, who see its children but not it.
        ObserverBits selves = 0;
        /// For a child, whether its bits are final.
        bool settled = false;
    };

    std::uint32_t row_for(Slot entity);
    void settle(std::uint32_t row);
    void inherit(std::uint32_t row, ObserverBits from_parent);

    const InterestIndex& index_;
    Lookouts& lookouts_;
    Sheet& sheet_;
    /// By row.
    Column<Family> families_;
    Column<std::uint32_t> ancestors_;
    Column<std::uint32_t> in_order_;
};

}  // namespace ambit::spatial
