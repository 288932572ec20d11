#include "server/spatial/interest/step/cohort_updater.hpp"

#include "server/spatial/interest/judge.hpp"

#include <numeric>

namespace ambit::spatial {

void CohortUpdater::update(std::uint32_t cohort, bool check_keys, SetTable& table,
                           Column<Change>& changes) {
    lookouts_.load(cohort);
    const TableRange& last_rows = lookouts_.cohort->rows;
    prefetch(last_rows.entities().data(), last_rows.count);
    prefetch(last_rows.observers().data(), last_rows.count);
    sheet_.begin(table, cohort);
    search_.find_leaves();
    // A sudden growth suggests that an observer has jumped away.
    if (check_keys || sheet_.searched() > last_rows.count + last_rows.count / 4) {
        note_strays();
    }
    add_always();
    recall_sets();
    search_.test_leaves();
    remove_selves();
    if (begin_stage(filter_, lookouts_.filtered)) {
        apply_filter();
    }
    apply_walls_and_cap(table);
    if (lookouts_.cohort->heirs != 0) [[unlikely]] {
        forget_inherited(*lookouts_.cohort, sheet_.was);
    }
    list_changes(changed_rows(), changes);
    lookouts_.cohort->rows = sheet_.rows();
    lookouts_.cohort->arrived = 0;
}

void CohortUpdater::note_strays() {
    Cohort& cohort = *lookouts_.cohort;
    for_bits(cohort.used, [&](unsigned at) {
        if (const auto sights = lookouts_.sights_of(at);
            !sights.empty() && !is_nowhere(sights[0].viewpoint)) {
            const Cohort::Key key = Cohort::key_for(cohort.observers[at], sights[0].viewpoint);
            cohort.along[at] = key.along;
            cohort.strayed |= ObserverBits{key < cohort.first_key || key >= cohort.end_key} << at;
        }
    });
}

void CohortUpdater::recall_sets() {
    const Cohort& cohort = *lookouts_.cohort;
    sheet_.recall(cohort.rows, cohort.used & ~cohort.arrived, 0);
    for_bits(cohort.arrived, [&](unsigned at) {
        const Cohorts::Place& place = index_.cohorts.place_of(cohort.observers[at]);
        sheet_.recall(place.old_rows, ObserverBits{1} << place.old_index,
                      static_cast<int>((at - place.old_index) % Cohort::capacity));
        lookouts_[at].set_size = place.old_set_size;
    });
}

void CohortUpdater::add_always() {
    const Entities& entities = index_.entities;
    always_.resize(0);
    // They may be anywhere in memory, so all are listed and fetched before any is used.
    listed_always_.resize(0);
    const auto add = [&](std::span<const Slot> slots, ObserverBits audience) {
        std::ranges::transform(slots, listed_always_.extend(slots.size()),
                               [&](Slot slot) { return Always{slot, audience}; });
    };
    add(entities.always_in_space.of(lookouts_.cohort->space), lookouts_.cohort->used);
    if (!entities.always_for_owner.empty()) {
        for_bits(lookouts_.cohort->used, [&](unsigned at) {
            add(entities.always_for_owner.of(lookouts_[at].id), ObserverBits{1} << at);
        });
    }
    if (!entities.always_in_group.empty()) {
        for (const auto [group, observers] : lookouts_.groups()) {
            add(entities.always_in_group.of(group), observers);
        }
    }
    for (const auto& [slot, audience] : listed_always_.all()) {
        prefetch_line(&entities.rules(slot));
        prefetch_line(&entities.rules(slot).only_for);
        sheet_.prefetch(slot);
    }
    for (const auto& [slot, audience] : listed_always_.all()) {
        if (const ObserverBits bits = audience & lookouts_.admitting(entities.rules(slot))) {
            const std::uint32_t row = sheet_.row_for(slot);
            if (const std::size_t missing = sheet_.now.size() - always_.size(); missing != 0) {
                std::fill_n(always_.extend(missing), missing, 0);
            }
            always_[row] |= bits;
            sheet_.now[row] |= bits;
        }
    }
}

void CohortUpdater::remove_selves() {
    // When a leaf comes or goes, all the rows after it shift alike.
    std::uint32_t shift = 0;
    for_bits(lookouts_.cohort->used, [&](unsigned at) {
        const Slot self = lookouts_[at].self;
        std::uint32_t& row = lookouts_[at].self_row;
        const auto is_at = [&](std::uint32_t guess) {
            return guess < sheet_.size() && sheet_.entity[guess] == self;
        };
        if (self == no_slot) {
            return;
        }
        if (!is_at(row)) [[unlikely]] {
            const std::uint32_t found = is_at(row + shift) ? row + shift : sheet_.find(self);
            shift = found - std::exchange(row, found);
        }
        if (row != Sheet::no_row) {
            sheet_.now[row] &= ~(ObserverBits{1} << at);
        }
    });
}

bool CohortUpdater::begin_stage(Stage& stage, ObserverBits observers) {
    stage.observers = observers;
    if (observers != 0) {
        stage.before.resize(0);
        stage.before.append(sheet_.now);
    }
    return observers != 0;
}

void CohortUpdater::apply_filter() {
    ids_.resize(sheet_.size());
    for (const std::uint32_t row : sheet_.rows_now_with(lookouts_.filtered)) {
        ids_[row] = index_.entities.roster.id_of(sheet_.entity[row]);
    }
    const auto& filter = index_.options.filter;
    const EntityId* const ids = ids_.data();
    ObserverBits* const now = sheet_.now.data();
    for_bits(lookouts_.filtered, [&](unsigned at) {
        const ObserverId observer = lookouts_[at].id;
        for (const std::uint32_t row : sheet_.rows_now_with(ObserverBits{1} << at)) {
            now[row] ^= ObserverBits{!filter(observer, ids[row])} << at;
        }
    });
}

void CohortUpdater::apply_walls_and_cap(SetTable& table) {
    // These rules apply only to what the views put in a set, so the rest steps aside.
    const bool steps_aside = (lookouts_.with_line_of_sight | lookouts_.capped) != 0;
    const std::size_t rows = steps_aside ? always_.size() : 0;
    for (std::size_t row = 0; row < rows; ++row) {
        always_[row] &= sheet_.now[row];
        sheet_.now[row] &= ~always_[row];
    }
    if (begin_stage(walls_, index_.options.walls != nullptr ? lookouts_.with_line_of_sight : 0)) {
        occlusion_.apply(table);
    }
    if (begin_stage(crowding_, lookouts_.capped)) {
        cap_.apply(search_.heights());
    }
    for (std::size_t row = 0; row < rows; ++row) {
        sheet_.now[row] |= always_[row];
    }
}

std::span<const std::uint32_t> CohortUpdater::changed_rows() {
    const std::span<const std::uint32_t> children =
        index_.entities.children.empty() ? std::span<const std::uint32_t>() : offspring_.apply();
    const std::span<std::uint32_t> rows =
        rows_that_differ(sheet_.was, sheet_.now.data(), sheet_.listed.data());
    if (!children.empty()) {
        const auto last = std::ranges::remove_if(
            rows, [&](std::uint32_t row) { return offspring_.is_child(row); });
        std::ranges::copy_if(children, last.begin(),
                             [&](std::uint32_t row) { return sheet_.was[row] != sheet_.now[row]; });
    }
    return rows;
}

// A counting sort groups the changes by observer, and keeps the rows' order within each group.
void CohortUpdater::list_changes(std::span<const std::uint32_t> rows, Column<Change>& changes) {
    std::array<std::uint32_t, Cohort::capacity + 1> starts{};
    ObserverBits changed = 0;
    flips_.resize(rows.size() * Cohort::capacity);
    Flip* end = flips_.data();
    for (const std::uint32_t row : rows) {
        index_.entities.prefetch(sheet_.entity[row]);
        changed |= sheet_.was[row] ^ sheet_.now[row];
        for_bits(sheet_.was[row] ^ sheet_.now[row], [&](unsigned at) {
            ++starts[at + 1];
            *end++ = {row, at};
        });
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    Change* const out = changes.extend(starts.back());
    const Entities& entities = index_.entities;
    const std::uint32_t searched = sheet_.searched();
    // Whether only its views can have put an ordinary entity in a set, or taken it out.
    const bool is_plain = lookouts_.are_plain && always_.size() == 0;
    for (const auto [row, at] : std::span(flips_.data(), end)) {
        const Slot entity = sheet_.entity[row];
        const Vec2 position = row < searched ? sheet_.position(row) : entities.positions[entity];
        float nearest = infinity;
        for (const Sight& sight : lookouts_.sights_of(at)) {
            nearest =
                std::min(nearest, sight.distance_squared_to(position, entities.height(entity)));
        }
        const std::uint32_t entered = sheet_.now[row] >> at & 1;
        Cohort::Lookout& observer = lookouts_[at];
        observer.set_size += 2 * entered - 1;
        Reason reason = std::array{Reason::out_of_range, Reason::in_range}[entered];
        if (!is_plain || row >= searched || !entities.is_ordinary(entity) ||
            entity == observer.self) {
            reason = entered != 0 ? reason_to_enter(row, ObserverBits{1} << at)
                                  : reason_to_leave(row, at);
        }
        out[starts[at]++] = {observer.id, entities.roster.id_of(entity), std::sqrt(nearest),
                             entered != 0, reason};
    }
    lookouts_.cohort->settled = ~changed;
}

Reason CohortUpdater::reason_to_enter(std::uint32_t row, ObserverBits bit) const {
    if (offspring_.is_child(row)) {
        return Reason::with_parent;
    }
    if (row < always_.size() && (always_[row] & bit) != 0) {
        return Reason::always;
    }
    return (lookouts_.with_line_of_sight & bit) != 0 ? Reason::in_sight : Reason::in_range;
}

Reason CohortUpdater::reason_to_leave(std::uint32_t row, unsigned observer) {
    const ObserverBits bit = ObserverBits{1} << observer;
    const Slot entity = sheet_.entity[row];
    const EntityRules& rules = index_.entities.rules(entity);
    if (crowding_.reached(row, bit)) {
        return Reason::crowded_out;
    }
    if (walls_.reached(row, bit)) {
        return Reason::occluded;
    }
    if (filter_.reached(row, bit)) {
        return Reason::filtered;
    }
    const Reason usual = rules.parent ? Reason::with_parent : Reason::out_of_range;
    if ((lookouts_.admitting(rules) & ~lookouts_.filtered & bit) != 0 &&
        lookouts_[observer].self != entity) {
        return usual;
    }
    return reason_to_exclude(index_, lookouts_.slot(observer), entity).value_or(usual);
}

}  // namespace ambit::spatial
