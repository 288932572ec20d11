#pragma once

#include "server/spatial/interest/step/lookouts.hpp"
#include "server/spatial/interest/step/sheet.hpp"
#include "server/spatial/walls/vantage.hpp"

namespace ambit::spatial {

/// The rule of `sight_margin`: takes what walls hide out of the sheet's `now`, once it has
/// lingered.
class Occlusion {
public:
    Occlusion(InterestIndex& index, Lookouts& lookouts, Sheet& sheet)
        : index_(index), lookouts_(lookouts), sheet_(sheet) {}

    void begin_step() { vantage_.forget(); }
    /// Appends the members that linger to the table.
    void apply(SetTable& table);

private:
    /// Moves the rows that the sight sees to the end, and returns the rest.
    std::span<std::uint32_t> unseen_by(const Sight& sight, const ObserverRules& rules,
                                       bool holds_all, std::span<std::uint32_t> rows);
    /// For each row, 1 if walls hide it from the sight and else 0.
    std::span<const std::uint32_t> find_hidden(const Sight& sight, const ObserverRules& rules,
                                               std::span<const std::uint32_t> rows);
    void withhold(unsigned observer, std::span<const std::uint32_t> hidden, SetTable& table);

    InterestIndex& index_;
    Lookouts& lookouts_;
    Sheet& sheet_;
    Vantage vantage_;
    Column<Vec2> targets_;
    Column<float> heights_;
    /// By row: for how many steps walls had hidden it.
    Column<std::uint32_t> steps_;
};

}  // namespace ambit::spatial
