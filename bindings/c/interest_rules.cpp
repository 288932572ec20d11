#include "bindings/c/interest_rules.hpp"

namespace ambit::c {
namespace {

static_assert(AMBIT_EVERYONE == static_cast<int>(Audience::everyone));
static_assert(AMBIT_VIEW_CONE == static_cast<int>(ViewShape::cone));
static_assert(AMBIT_MEASURE_SPHERE == static_cast<int>(ViewMeasure::sphere));
static_assert(AMBIT_REASON_OBSERVER_REMOVED == static_cast<int>(Reason::observer_removed));

ambit_entity_def entity_defaults() {
    const EntityRules rules;
    return {.layers = rules.layers,
            .range = to_c(Radii()),
            .always_for = static_cast<ambit_audience>(rules.always_for),
            .only_for = static_cast<ambit_audience>(rules.only_for)};
}

ambit_view_def view_defaults() {
    const View view;
    return {.radii = to_c(view.radii),
            .aspect = view.aspect,
            .facing = to_c(view.facing),
            .enter_angle = view.enter_angle,
            .leave_angle = view.leave_angle,
            .half_height = to_c(view.half_height)};
}

ambit_observer_def observer_defaults() {
    const ObserverRules rules;
    return {.layers = rules.layers,
            .max_visible = rules.max_visible,
            .sight_stature = rules.sight_stature};
}

View view_of(const ambit_view_def& in) {
    return {.follows = if_set(in.has_follows, in.follows),
            .position = from_c(in.position).xy(),
            .radii = from_c(in.radii),
            .shape = given_enum(in.shape, ViewShape::cone, "a view's shape"),
            .aspect = in.aspect,
            .facing = from_c(in.facing),
            .enter_angle = in.enter_angle,
            .leave_angle = in.leave_angle,
            .measure = given_enum(in.measure, ViewMeasure::sphere, "a view's measure"),
            .z = in.position.z,
            .half_height = from_c(in.half_height)};
}

}  // namespace

EntityRules read_entity_rules(const ambit_entity_def* def) {
    const ambit_entity_def in = read_def(def, entity_defaults);
    return {.space = in.space,
            .layers = in.layers,
            .range = if_set(in.has_range, from_c(in.range)),
            .owner = if_set(in.has_owner, in.owner),
            .group = if_set(in.has_group, in.group),
            .always_for = given_enum(in.always_for, Audience::everyone, "always_for"),
            .only_for = given_enum(in.only_for, Audience::everyone, "only_for"),
            .parent = if_set(in.has_parent, in.parent)};
}

ObserverRules read_observer_rules(const ambit_observer_def* def) {
    const ambit_observer_def in = read_def(def, observer_defaults);
    const auto groups = given(in.groups, in.group_count, "groups");
    ObserverRules rules{.self = if_set(in.has_self, in.self),
                        .space = in.space,
                        .layers = in.layers,
                        .groups = {groups.begin(), groups.end()},
                        .max_visible = in.max_visible,
                        .filtered = in.filtered,
                        .sight_margin = if_set(in.has_sight_margin, in.sight_margin),
                        .sight_stature = in.sight_stature};
    succeed(in.view_count <= ObserverRules::max_views ? Status::ok : Status::too_many);
    // The caller's views are as far apart as they were long in the release that it was built with.
    const auto* next = reinterpret_cast<const char*>(in.views);
    for (std::size_t index = 0; index < in.view_count; ++index) {
        const ambit_view_def view =
            read_def(reinterpret_cast<const ambit_view_def*>(next), view_defaults, "a view");
        rules.views.push_back(view_of(view));
        next += view.size;
    }
    return rules;
}

}  // namespace ambit::c

using namespace ambit::c;

const char* ambit_reason_name(ambit_reason reason) {
    return name_of(static_cast<ambit::Reason>(reason)).data();
}

ambit_status ambit_default_entity_def(ambit_entity_def* def, size_t size) {
    return fill_def(__func__, entity_defaults, def, size);
}

ambit_status ambit_default_view_def(ambit_view_def* def, size_t size) {
    return fill_def(__func__, view_defaults, def, size);
}

ambit_status ambit_default_observer_def(ambit_observer_def* def, size_t size) {
    return fill_def(__func__, observer_defaults, def, size);
}
