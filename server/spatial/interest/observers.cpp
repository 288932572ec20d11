#include "server/spatial/interest/observers.hpp"

namespace ambit::spatial {
namespace {

Status check_view(const View& view) {
    if (!is_valid(view.position) || !is_coordinate(view.z)) {
        return Status::bad_coordinate;
    }
    if (!is_direction(view.facing)) {
        return Status::bad_direction;
    }
    const bool valid = are_radii(view.radii) && are_radii(view.half_height) &&
                       is_size(view.aspect) && is_half_angle(view.enter_angle) &&
                       is_half_angle(view.leave_angle) && view.enter_angle <= view.leave_angle;
    return valid ? Status::ok : Status::bad_size;
}

Status check_rules(const ObserverRules& rules) {
    if (rules.views.size() > ObserverRules::max_views) {
        return Status::too_many;
    }
    for (const View& view : rules.views) {
        if (const Status status = check_view(view); status != Status::ok) {
            return status;
        }
    }
    const bool valid = is_size(rules.sight_margin.value_or(0)) && is_size(rules.sight_stature);
    return valid ? Status::ok : Status::bad_size;
}

}  // namespace

Status Observers::add(ObserverId observer, const ObserverRules& new_rules) {
    const bool taken = roster.find(observer) != no_slot;
    if (const Status status = taken ? Status::duplicate_id : check_rules(new_rules);
        status != Status::ok) {
        return status;
    }
    // The rules may be another observer's, in the array that is about to grow.
    ObserverRules copy = new_rules;
    const Slot slot = roster.add(observer);
    rules.resize(roster.slots());
    lingering.resize(roster.slots());
    assign_rules(slot, std::move(copy));
    lingering[slot] = {};
    return Status::ok;
}

Status Observers::set_rules(Slot slot, const ObserverRules& new_rules) {
    const Status status = check_rules(new_rules);
    if (status == Status::ok && new_rules != rules[slot]) {
        assign_rules(slot, new_rules);
        roster.touch(slot);
    }
    return status;
}

Status Observers::set_view(Slot slot, std::size_t which, const View& view) {
    const Status status = check_view(view);
    if (status == Status::ok) {
        rules[slot].views[which] = view;
        roster.mention(slot);
    }
    return status;
}

void Observers::remove(Slot slot) {
    assign_rules(slot, {});
    roster.remove(slot);
}

float Observers::typical_radius(SpaceId space) const {
    const auto found = tallies_.find(space);
    if (found == tallies_.end()) {
        return 0;
    }
    return std::ldexp(1.0F, static_cast<int>(found->second.sum_of_exponents / found->second.views));
}

void Observers::assign_rules(Slot slot, ObserverRules new_rules) {
    const auto count = [&](const ObserverRules& counted, std::int64_t sign) {
        for (const View& view : counted.views) {
            Tally& tally = tallies_[counted.space];
            tally.sum_of_exponents += sign * std::ilogb(std::max(view.radii.leave, 1e-6F));
            tally.views += sign;
            if (tally.views == 0) {
                tallies_.erase(counted.space);
            }
        }
    };
    count(new_rules, 1);
    count(rules[slot], -1);
    rules[slot] = std::move(new_rules);
}

}  // namespace ambit::spatial
