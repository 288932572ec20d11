#include "server/spatial/interest/step/cap.hpp"

#include "server/spatial/interest/step/cap_kernels.hpp"

namespace ambit::spatial {

void Cap::apply(const float* heights) {
    ObserverBits crowded = 0;
    for_bits(lookouts_.capped, [&](unsigned at) {
        const bool may_overflow =
            sheet_.size() > lookouts_[at].max_visible && !lookouts_.sights_of(at).empty();
        crowded |= may_overflow ? ObserverBits{1} << at : 0;
    });
    const ObserverBits resting = at_rest(crowded);
    for (std::uint32_t row = 0; resting != 0 && row < sheet_.size(); ++row) {
        sheet_.now[row] &= sheet_.was[row] | ~resting;
    }
    for (Column<std::uint32_t>* column : {&keys_, &weighted_keys_, &scratch_, &more_scratch_}) {
        column->resize(sheet_.size());
    }
    for_bits(crowded & ~resting, [&](unsigned at) { cut(at, heights); });
}

ObserverBits Cap::at_rest(ObserverBits observers) const {
    // A filter or a wall can change with nothing to show for it here.
    observers &= lookouts_.cohort->settled & ~lookouts_.filtered & ~lookouts_.with_line_of_sight;
    for (const Sight& sight : lookouts_.cohort->sights) {
        if ((observers & sight.observer) != 0 && sight.anchor != no_slot &&
            entities_.is_touched(sight.anchor)) {
            observers &= ~sight.observer;
        }
    }
    for (std::uint32_t row = 0; observers != 0 && row < sheet_.size(); ++row) {
        const ObserverBits concerned = sheet_.was[row] | sheet_.now[row];
        if (concerned != 0 && entities_.is_touched(sheet_.entity[row])) {
            observers &= ~concerned;
        }
    }
    return observers;
}

void Cap::cut(unsigned observer, const float* heights) {
    const std::size_t count =
        list_ranks(sheet_.chunks(), lookouts_.sights_of(observer),
                   {sheet_.was.data(), sheet_.now.data(), heights},
                   {sheet_.listed.data(), keys_.data(), weighted_keys_.data()});
    const std::size_t places = lookouts_[observer].max_visible;
    if (count <= places) {
        return;
    }
    const std::span<const std::uint32_t> keys(keys_.data(), count);
    const std::span<const std::uint32_t> weighted(weighted_keys_.data(), count);
    const std::size_t sure_places = places * 3 / 4;
    // In most steps the cut does not change, and showing that is quicker than finding it.
    if (const std::uint32_t limit = limit_for_members(keys, weighted.data(), places, sure_places)) {
        zero_below(weighted, limit, weighted_keys_.data());
    } else {
        // Those that win the sure places then sort first in the contest for all of them.
        mark_nearest(keys, sure_places);
        mark_nearest(weighted, places);
    }
    const std::uint32_t* const ranked = sheet_.listed.data();
    const std::uint32_t* const losing = weighted_keys_.data();
    ObserverBits* const now = sheet_.now.data();
    for (std::size_t rank = 0; rank < count; ++rank) {
        now[ranked[rank]] ^= ObserverBits{losing[rank] != 0} << observer;
    }
}

void Cap::mark_nearest(std::span<const std::uint32_t> keys, std::size_t count) {
    const Cutoff cutoff = find_cutoff(keys, count, scratch_.data(), more_scratch_.data());
    if (const std::size_t spare = count - cutoff.smaller; spare != 0) [[unlikely]] {
        const std::span tied(scratch_.data(), cutoff.equal);
        for (std::uint32_t rank = 0, found = 0; found < tied.size(); ++rank) {
            tied[found] = rank;
            found += keys[rank] == cutoff.key ? 1 : 0;
        }
        const auto id_of = [&](std::uint32_t rank) {
            return entities_.roster.id_of(sheet_.entity[sheet_.listed[rank]]);
        };
        std::ranges::nth_element(tied, tied.begin() + static_cast<std::ptrdiff_t>(spare), {},
                                 id_of);
        for (const std::uint32_t rank : tied.first(spare)) {
            weighted_keys_[rank] = 0;
        }
    }
    zero_below(keys, cutoff.key, weighted_keys_.data());
}

}  // namespace ambit::spatial
