#include "server/spatial/interest/cohorts.hpp"

#include "server/base/assert.hpp"

namespace ambit::spatial {
namespace {

/// A full cohort passes observers to a neighbour that has no more than this, and otherwise splits.
constexpr unsigned most_to_take_more = 28;

/// Neighbours join if they have no more than this between them.
constexpr unsigned most_to_join = 29;

/// One level of Hilbert's curve. For each of its four orientations and each quadrant (2x + y): the
/// quadrant's place along the curve, and the orientation within it.
constexpr std::array<std::array<unsigned, 4>, 4> place_in{
    {{0, 1, 3, 2}, {0, 3, 1, 2}, {2, 3, 1, 0}, {2, 1, 3, 0}}};
constexpr std::array<std::array<unsigned, 4>, 4> orientation_in{
    {{1, 0, 3, 0}, {0, 2, 1, 1}, {2, 1, 2, 3}, {3, 3, 0, 2}}};

/// Four levels at once. The index is an orientation, four bits of x and four of y; the value is the
/// next orientation and eight bits of the place.
constexpr auto four_levels = [] {
    std::array<std::uint16_t, 1024> table{};
    for (unsigned index = 0; index < table.size(); ++index) {
        unsigned orientation = index >> 8;
        unsigned place = 0;
        for (unsigned level = 4; level-- != 0;) {
            const unsigned quadrant = 2 * (index >> (4 + level) & 1) + (index >> level & 1);
            place = 4 * place + place_in[orientation][quadrant];
            orientation = orientation_in[orientation][quadrant];
        }
        table[index] = static_cast<std::uint16_t>(orientation << 8 | place);
    }
    return table;
}();

}  // namespace

// Hilbert's curve never jumps, so any stretch of it is a compact patch of the plane.
Cohort::Key Cohort::key_for(Slot observer, Vec2 viewpoint) {
    const auto fixed = [](float coordinate) {
        return static_cast<std::uint32_t>((double{coordinate} + max_coordinate) * 127);
    };
    const std::uint32_t x = fixed(viewpoint.x);
    const std::uint32_t y = fixed(viewpoint.y);
    std::uint64_t along = 0;
    unsigned step = 0;
    for (int shift = 28; shift >= 0; shift -= 4) {
        step = four_levels[(step & 0x300) | (x >> shift & 15) << 4 | (y >> shift & 15)];
        along = along << 8 | (step & 0xFF);
    }
    return {along, observer};
}

void Cohorts::insert(SpaceId space, Cohort::Key key) {
    places_.resize(std::max<std::size_t>(places_.size(), key.observer + 1));
    Line& line = lines_[space];
    if (line.empty()) {
        line.push_back(add_cohort(space));
    }
    const auto find = [&] {
        return std::ranges::partition_point(
            line, [&](std::uint32_t cohort) { return cohorts_[cohort].end_key <= key; });
    };
    auto found = find();
    if (cohorts_[*found].size() == Cohort::capacity) {
        make_room(line, found - line.begin());
        found = find();
    }
    seat(*found, key);
}

void Cohorts::take_out(Slot observer) {
    Place& place = places_[observer];
    Cohort& cohort = cohorts_[std::exchange(place.cohort, none)];
    const ObserverBits bit = ObserverBits{1} << place.index;
    if ((cohort.arrived & bit) == 0) {
        place.old_rows = cohort.rows;
        place.old_index = place.index;
        place.old_set_size = cohort.lookouts[place.index].set_size;
    }
    cohort.used &= ~bit;
    cohort.arrived &= ~bit;
    cohort.strayed &= ~bit;
    cohort.outdated |= bit;
}

void Cohorts::erase(Slot observer) {
    take_out(observer);
    places_[observer] = {};
}

void Cohorts::outdate(Slot observer) {
    const Place& place = places_[observer];
    cohorts_[place.cohort].outdated |= ObserverBits{1} << place.index;
}

void Cohorts::move_sight(Slot observer, std::size_t which, const View& view) {
    if (cohort_of(observer) == nullptr) {
        return;
    }
    const Place& place = places_[observer];
    Cohort& cohort = cohorts_[place.cohort];
    // It has fewer only if its rules have changed, and then all are about to be copied.
    if (const Cohort::Lookout& lookout = cohort.lookouts[place.index]; which < lookout.sights) {
        Sight& sight = cohort.sights[lookout.first_sight + which];
        const Vec2 viewpoint = sight.follows ? sight.viewpoint : view.position;
        const Vec2 facing = normalised(view.facing);
        if (viewpoint != sight.viewpoint || view.z != sight.raise || facing != sight.facing) {
            cohort.settled &= ~sight.observer;
        }
        sight.viewpoint = viewpoint;
        sight.raise = view.z;
        sight.facing = facing;
    }
}

void Cohorts::set_sights(Cohort& cohort, std::span<const Sight> sights) {
    Sight* block = cohort.sights.data();
    if (block == nullptr || sights.size() > std::size_t{1} << cohort.sights_order) {
        if (block != nullptr) {
            sight_pool_.give_back(block, cohort.sights_order);
        }
        // Room for one view each at least, so that most cohorts never need another block.
        cohort.sights_order = static_cast<unsigned>(
            std::bit_width(std::max<std::size_t>(sights.size(), Cohort::capacity) - 1));
        block = sight_pool_.take(cohort.sights_order);
    }
    cohort.sights = {block, std::ranges::copy(sights, block).out};
}

void Cohorts::refile_strays() {
    strays_.reserve(places_.size());
    for (const std::uint32_t index : in_order_) {
        const Cohort& cohort = cohorts_[index];
        for_bits(cohort.strayed, [&](unsigned at) {
            strays_.push_back({cohort.space, {cohort.along[at], cohort.observers[at]}});
            take_out(cohort.observers[at]);
        });
    }
    for (const Stray& stray : strays_) {
        insert(stray.space, stray.key);
    }
    strays_.clear();
}

void Cohorts::regroup() {
    // As observers mill about, the number of cohorts wanders. It stays below this.
    const std::size_t most = lines_.size() + 2 * places_.size() / most_to_join;
    if (cohorts_.capacity() < most) {
        cohorts_.reserve(2 * most);
        prefer_large_pages(cohorts_.data(), cohorts_.capacity() * sizeof(Cohort));
    }
    spare_.reserve(cohorts_.capacity());
    in_order_.reserve(cohorts_.capacity());
    in_order_.clear();
    for (auto& [space, line] : lines_) {
        const std::size_t first = in_order_.size();
        for (const std::uint32_t next : line) {
            const unsigned size = cohorts_[next].size();
            const unsigned before =
                in_order_.size() > first ? cohorts_[in_order_.back()].size() : 0;
            if (in_order_.size() > first && (before + size <= most_to_join || before * size == 0)) {
                share(in_order_.back(), next, before + size);
                spare_.push_back(next);
            } else {
                in_order_.push_back(next);
            }
        }
        if (cohorts_[in_order_.back()].used == 0) {
            spare_.push_back(in_order_.back());
            in_order_.pop_back();
        }
        line.assign(in_order_.begin() + static_cast<std::ptrdiff_t>(first), in_order_.end());
        if (line.capacity() < line.size() * 5 / 4 + 2) {
            line.reserve(2 * line.size() + 4);
        }
    }
    std::erase_if(lines_, [](const auto& entry) { return entry.second.empty(); });
}

std::uint32_t Cohorts::add_cohort(SpaceId space) {
    if (spare_.empty()) {
        spare_.push_back(static_cast<std::uint32_t>(cohorts_.size()));
        cohorts_.emplace_back();
    }
    const std::uint32_t cohort = spare_.back();
    spare_.pop_back();
    const Cohort& old = cohorts_[cohort];
    cohorts_[cohort] = {.space = space, .sights = old.sights, .sights_order = old.sights_order};
    return cohort;
}

void Cohorts::seat(std::uint32_t index, Cohort::Key key) {
    Cohort& cohort = cohorts_[index];
    AMBIT_ASSERT(cohort.size() < Cohort::capacity);
    const auto at = static_cast<std::uint8_t>(std::countr_one(cohort.used));
    cohort.used |= ObserverBits{1} << at;
    cohort.arrived |= ObserverBits{1} << at;
    cohort.outdated |= ObserverBits{1} << at;
    cohort.observers[at] = key.observer;
    cohort.along[at] = key.along;
    places_[key.observer].cohort = index;
    places_[key.observer].index = at;
}

void Cohorts::make_room(Line& line, std::size_t at) {
    const auto size_of = [&](std::size_t which) {
        return which < line.size() ? cohorts_[line[which]].size() : Cohort::capacity;
    };
    std::size_t other = size_of(at - 1) < size_of(at + 1) ? at - 1 : at + 1;
    if (size_of(other) > most_to_take_more) {
        other = at + 1;
        const std::uint32_t added = add_cohort(cohorts_[line[at]].space);
        cohorts_[added].end_key = cohorts_[line[at]].end_key;
        line.insert(line.begin() + static_cast<std::ptrdiff_t>(other), added);
    }
    share(line[std::min(at, other)], line[std::max(at, other)],
          (Cohort::capacity + size_of(other)) / 2);
}

void Cohorts::share(std::uint32_t first, std::uint32_t second, unsigned count) {
    std::array<Cohort::Key, 2 * Cohort::capacity> keys;
    unsigned total = 0;
    for (const Cohort* cohort : {&cohorts_[first], &cohorts_[second]}) {
        for_bits(cohort->used,
                 [&](unsigned at) { keys[total++] = {cohort->along[at], cohort->observers[at]}; });
    }
    std::sort(keys.begin(), keys.begin() + total);
    cohorts_[first].end_key = count < total ? keys[count] : cohorts_[second].end_key;
    cohorts_[second].first_key = cohorts_[first].end_key;
    for (unsigned rank = 0; rank < total; ++rank) {
        const std::uint32_t home = rank < count ? first : second;
        if (places_[keys[rank].observer].cohort != home) {
            take_out(keys[rank].observer);
            seat(home, keys[rank]);
        }
    }
}

}  // namespace ambit::spatial
