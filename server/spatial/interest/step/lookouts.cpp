#include "server/spatial/interest/step/lookouts.hpp"

namespace ambit::spatial {
namespace {

/// Whether a slot that was looked up in an earlier step must be looked up again. A removed entity
/// keeps its slot for one step, so no other can have taken its place unnoticed.
bool is_stale(const Entities& entities, Slot slot) {
    return slot == no_slot || is_nowhere(entities.positions[slot]);
}

}  // namespace

void Lookouts::load(std::uint32_t cohort_index) {
    cohort_index_ = cohort_index;
    cohort = &index_.cohorts[cohort_index];
    if (cohort->outdated != 0) {
        copy_rules();
    }
    layers.resize(0);
    knows_groups_ = false;
    ObserverBits with_filter = 0;
    ObserverBits with_margin = 0;
    ObserverBits with_cap = 0;
    bool with_height = false;
    are_plain = true;
    for_bits(cohort->used, [&](unsigned at) {
        Cohort::Lookout& lookout = (*this)[at];
        if (lookout.has_self && is_stale(index_.entities, lookout.self)) [[unlikely]] {
            lookout.self = index_.entities.roster.find(*index_.observers.rules[slot(at)].self);
        }
        if (lookout.is_plain) {
            return;
        }
        are_plain = false;
        with_filter |= ObserverBits{lookout.filtered} << at;
        with_margin |= ObserverBits{lookout.has_line_of_sight} << at;
        with_cap |= ObserverBits{lookout.max_visible != ObserverRules::no_limit} << at;
        with_height |= lookout.measures_height;
        if (lookout.layers != all_layers) {
            add_layers(lookout.layers, ObserverBits{1} << at);
        }
    });
    filtered = index_.options.filter ? with_filter : 0;
    with_line_of_sight = with_margin;
    capped = with_cap;
    measures_height = with_height;
    place_sights();
}

void Lookouts::copy_rules() {
    new_sights_.resize(0);
    for_bits(cohort->used, [&](unsigned at) {
        Cohort::Lookout& lookout = (*this)[at];
        const auto first = static_cast<std::uint16_t>(new_sights_.size());
        if ((cohort->outdated >> at & 1) == 0) {
            new_sights_.append(sights_of(at));
            lookout.first_sight = first;
            return;
        }
        const ObserverRules& rules = index_.observers.rules[slot(at)];
        lookout = {.id = index_.observers.roster.id_of(slot(at)),
                   .layers = rules.layers,
                   .max_visible = rules.max_visible,
                   .set_size = lookout.set_size,
                   .first_sight = first,
                   .sights = static_cast<std::uint8_t>(rules.views.size()),
                   .has_self = rules.self.has_value(),
                   .filtered = rules.filtered,
                   .has_line_of_sight = rules.sight_margin.has_value()};
        for (const View& view : rules.views) {
            Sight& sight = *new_sights_.extend(1) = Sight(view);
            sight.observer = ObserverBits{1} << at;
            lookout.measures_height |= view.measure != ViewMeasure::column;
        }
        lookout.is_plain = !lookout.filtered && !lookout.has_line_of_sight &&
                           !lookout.measures_height && rules.layers == all_layers &&
                           rules.max_visible == ObserverRules::no_limit;
    });
    index_.cohorts.set_sights(*cohort, new_sights_.all());
    cohort->settled &= ~std::exchange(cohort->outdated, 0);
}

void Lookouts::place_sights() {
    const Entities& entities = index_.entities;
    for (Sight& sight : cohort->sights) {
        if (!sight.follows) {
            continue;
        }
        if (is_stale(entities, sight.anchor)) [[unlikely]] {
            const auto at = static_cast<unsigned>(std::countr_zero(sight.observer));
            const View& view =
                index_.observers.rules[slot(at)].views[&sight - sights_of(at).data()];
            sight.anchor = entities.roster.find(*view.follows);
            cohort->settled &= ~sight.observer;
            if (sight.anchor == no_slot) {
                sight.viewpoint = nowhere;
                continue;
            }
        }
        sight.viewpoint = entities.positions[sight.anchor];
    }
    for (std::size_t at = 0; measures_height && at < cohort->sights.size(); ++at) {
        Sight& sight = cohort->sights[at];
        sight.z = sight.raise + entities.height(sight.anchor);
    }
}

void Lookouts::add_layers(Layers wanted, ObserverBits bit) {
    for (std::size_t known = 0; known < layers.size(); ++known) {
        if (layers[known].key == wanted) {
            layers[known].observers |= bit;
            return;
        }
    }
    *layers.extend(1) = {wanted, bit};
}

std::span<const Lookouts::Sharing> Lookouts::groups() {
    if (std::exchange(knows_groups_, true)) {
        return groups_.all();
    }
    std::size_t most = 1;
    for_bits(cohort->used, [&](unsigned at) {
        const std::vector<GroupId>& groups = index_.observers.rules[slot(at)].groups;
        prefetch_line(groups.data());
        most += groups.size();
    });
    group_table_.resize(std::bit_ceil(4 * most));
    std::fill_n(group_table_.data(), group_table_.size(), 0);
    groups_.resize(0);
    for_bits(cohort->used, [&](unsigned at) {
        for (const GroupId group : index_.observers.rules[slot(at)].groups) {
            std::uint32_t& number = number_of(group);
            if (number == 0) {
                *groups_.extend(1) = {group, 0};
                number = static_cast<std::uint32_t>(groups_.size());
            }
            groups_[number - 1].observers |= ObserverBits{1} << at;
        }
    });
    return groups_.all();
}

std::uint32_t& Lookouts::number_of(GroupId group) {
    std::size_t at = std::uint64_t{group * 0x9E3779B1U} * group_table_.size() >> 32;
    while (group_table_[at] != 0 && groups_[group_table_[at] - 1].key != group) {
        at = (at + 1) & (group_table_.size() - 1);
    }
    return group_table_[at];
}

ObserverBits Lookouts::among(Audience audience, const EntityRules& rules) {
    if (audience == Audience::everyone || audience == Audience::nobody) {
        return audience == Audience::everyone ? cohort->used : 0;
    }
    ObserverBits bits = 0;
    const Slot owner = rules.owner ? index_.observers.roster.find(*rules.owner) : no_slot;
    if (owner != no_slot && index_.cohorts.place_of(owner).cohort == cohort_index_) {
        bits = ObserverBits{1} << index_.cohorts.place_of(owner).index;
    }
    if (audience == Audience::group && rules.group) {
        const std::span<const Sharing> known = groups();
        const std::uint32_t number = number_of(*rules.group);
        bits |= number != 0 ? known[number - 1].observers : 0;
    }
    return bits;
}

ObserverBits Lookouts::admitting(const EntityRules& rules) {
    if (rules.space != cohort->space || rules.layers == 0) {
        return 0;
    }
    ObserverBits bits =
        rules.only_for == Audience::everyone ? cohort->used : among(rules.only_for, rules);
    for (const auto [wanted, observers] : layers.all()) {
        bits &= (wanted & rules.layers) != 0 ? bits : ~observers;
    }
    return bits;
}

}  // namespace ambit::spatial
