#pragma once

#include "server/spatial/interest/step/lookouts.hpp"
#include "server/spatial/interest/step/sheet.hpp"

namespace ambit::spatial {

/// The rule of `max_visible`: takes all but the nearest out of the sheet's `now`.
class Cap {
public:
    Cap(const Entities& entities, Lookouts& lookouts, Sheet& sheet)
        : entities_(entities), lookouts_(lookouts), sheet_(sheet) {}

    /// `heights` is by searched row, and may be null if no sight is a sphere.
    void apply(const float* heights);

private:
    /// The observers whose cut cannot differ from the last step's.
    [[nodiscard]] ObserverBits at_rest(ObserverBits observers) const;
    void cut(unsigned observer, const float* heights);
    /// Zeroes the weighted keys of the `count` ranks with the smallest `keys`; ids break ties.
    void mark_nearest(std::span<const std::uint32_t> keys, std::size_t count);

    const Entities& entities_;
    Lookouts& lookouts_;
    Sheet& sheet_;
    Column<std::uint32_t> keys_;
    Column<std::uint32_t> weighted_keys_;
    Column<std::uint32_t> scratch_;
    Column<std::uint32_t> more_scratch_;
};

}  // namespace ambit::spatial
