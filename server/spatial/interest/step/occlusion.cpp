#include "server/spatial/interest/step/occlusion.hpp"

namespace ambit::spatial {

void Occlusion::apply(SetTable& table) {
    vantage_.begin(*index_.options.walls, lookouts_.cohort->space);
    steps_.resize(sheet_.size());
    for_bits(lookouts_.with_line_of_sight, [&](unsigned at) {
        const ObserverRules& rules = index_.observers.rules[lookouts_.slot(at)];
        const std::span<const Sight> sights = lookouts_.sights_of(at);
        std::span<std::uint32_t> hidden = sheet_.rows_now_with(ObserverBits{1} << at);
        for (const Sight& sight : sights) {
            hidden = unseen_by(sight, rules, sights.size() == 1, hidden);
        }
        withhold(at, hidden, table);
    });
}

std::span<std::uint32_t> Occlusion::unseen_by(const Sight& sight, const ObserverRules& rules,
                                              bool holds_all, std::span<std::uint32_t> rows) {
    const Entities& entities = index_.entities;
    const auto is_outside = [&](std::uint32_t row) {
        const Slot entity = sheet_.entity[row];
        return !sight.holds(entities.positions[entity], entities.height(entity),
                            entities.rules(entity).range, (sheet_.was[row] & sight.observer) != 0);
    };
    const std::span<std::uint32_t> inside =
        holds_all ? rows : std::span(std::ranges::partition(rows, is_outside));
    const std::span<const std::uint32_t> is_hidden = find_hidden(sight, rules, inside);
    std::size_t count = rows.size() - inside.size();
    for (std::size_t at = 0; at < inside.size(); ++at) {
        rows[count] = inside[at];
        count += is_hidden[at];
    }
    return rows.first(count);
}

std::span<const std::uint32_t> Occlusion::find_hidden(const Sight& sight,
                                                      const ObserverRules& rules,
                                                      std::span<const std::uint32_t> rows) {
    targets_.resize(rows.size());
    std::ranges::transform(rows, targets_.data(),
                           [&](std::uint32_t row) { return sheet_.position(row); });
    if (!vantage_.walls_have_height()) {
        return vantage_.find_hidden(sight.viewpoint, *rules.sight_margin, targets_.all());
    }
    const Entities& entities = index_.entities;
    heights_.resize(rows.size());
    std::ranges::transform(rows, heights_.data(),
                           [&](std::uint32_t row) { return entities.height(sheet_.entity[row]); });
    // `Sight::z` is kept up to date only in a cohort that measures height.
    const Vec3 eye{sight.viewpoint, sight.raise + entities.height(sight.anchor)};
    return vantage_.find_hidden3(eye, rules.sight_stature, *rules.sight_margin, targets_.all(),
                                 heights_.all());
}

void Occlusion::withhold(unsigned observer, std::span<const std::uint32_t> hidden,
                         SetTable& table) {
    TableRange& lingering = index_.observers.lingering[lookouts_.slot(observer)];
    for (const std::uint32_t row : hidden) {
        steps_[row] = 0;
    }
    for (const auto [entity, steps] : lingering.lingering()) {
        if (const std::uint32_t row = sheet_.find(entity); row != Sheet::no_row) {
            steps_[row] = steps;
        }
    }
    const std::size_t first = table.lingering.size();
    Lingering* const kept = table.lingering.extend(hidden.size());
    std::uint32_t count = 0;
    for (const std::uint32_t row : hidden) {
        const ObserverBits lingers =
            sheet_.was[row] >> observer & ObserverBits{steps_[row] < index_.options.linger_steps};
        kept[count] = {sheet_.entity[row], steps_[row] + 1};
        count += lingers;
        sheet_.now[row] ^= (lingers ^ 1) << observer;
    }
    table.lingering.resize(first + count);
    lingering = {&table, static_cast<std::uint32_t>(first), count};
}

}  // namespace ambit::spatial
