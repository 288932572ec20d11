#include "interest.hpp"

#include "classes.hpp"

namespace ambit::godot {
namespace {

ambit_entity_def entity_def_of(Options rules) {
    const std::vector<std::string_view> audiences{"nobody", "owner", "group", "everyone"};
    auto def = fill<ambit_entity_def>(ambit_default_entity_def);
    rules.read("space", def.space);
    rules.read("layers", def.layers);
    def.has_group = rules.read("group", def.group);
    def.has_owner = rules.read("owner", def.owner);
    def.has_parent = rules.read("parent", def.parent);
    def.has_range = rules.read("range", def.range);
    rules.choose("always_for", def.always_for, audiences);
    rules.choose("only_for", def.only_for, audiences);
    rules.finish();
    return def;
}

ambit_view_def view_def_of(Options view) {
    auto def = fill<ambit_view_def>(ambit_default_view_def);
    def.has_follows = view.read("follows", def.follows);
    if (Point position; view.read("position", position)) {
        def.position = position.at;
    }
    if (Point facing; view.read("facing", facing)) {
        def.facing = facing.in_plane();
    }
    view.read("radii", def.radii);
    view.choose("shape", def.shape, {"circle", "box", "cone"});
    view.read("aspect", def.aspect);
    view.read("enter_angle", def.enter_angle);
    view.read("leave_angle", def.leave_angle);
    view.choose("measure", def.measure, {"column", "cylinder", "sphere"});
    view.read("half_height", def.half_height);
    view.finish();
    return def;
}

/// Owns the arrays that its `def` points to.
struct ObserverDef {
    explicit ObserverDef(Options rules) {
        // `self` is a keyword in GDScript, so it cannot be a bare key.
        def.has_self = rules.read("entity", def.self);
        std::vector<Options> listed;
        rules.read("views", listed);
        std::ranges::transform(listed, std::back_inserter(views), view_def_of);
        def.views = views.data();
        def.view_count = views.size();
        rules.read("groups", groups);
        def.groups = groups.data();
        def.group_count = groups.size();
        rules.read("space", def.space);
        rules.read("layers", def.layers);
        rules.read("max_visible", def.max_visible);
        def.has_sight_margin = rules.read("sight_margin", def.sight_margin);
        rules.read("sight_stature", def.sight_stature);
        rules.read("filtered", def.filtered);
        rules.finish();
    }

    ambit_observer_def def = fill<ambit_observer_def>(ambit_default_observer_def);
    std::vector<ambit_view_def> views;
    std::vector<std::uint32_t> groups;
};

void require_pairs(std::size_t entities, std::size_t positions) {
    if (entities != positions) {
        throw Failure("there are " + std::to_string(entities) + " entities, but " +
                      std::to_string(positions) + " positions");
    }
}

std::string reason_name(std::uint32_t reason) {
    return ambit_reason_name(static_cast<ambit_reason>(std::min(reason, 255U)));
}

}  // namespace

void Interest::configure(Options options) {
    if (index_) {
        throw Failure("configure must be the first call on an AmbitInterest", Error::unconfigured);
    }
    auto def = fill<ambit_interest_def>(ambit_default_interest_def);
    if (std::shared_ptr<Walls> walls; options.read("walls", walls)) {
        def.walls = walls->own();
    }
    options.read("linger_steps", def.linger_steps);
    if (options.read("filter", filter_)) {
        def.context = this;
        def.filter = filter;
    }
    options.finish();
    create(def);
}

void Interest::add_entity(ambit_id entity, Point position, Options rules) {
    const ambit_entity_def def = entity_def_of(std::move(rules));
    check(ambit_interest_add_entity(index(), entity, position.at, &def));
}

void Interest::set_entity_rules(ambit_id entity, Options rules) {
    const ambit_entity_def def = entity_def_of(std::move(rules));
    check(ambit_interest_set_entity(index(), entity, &def));
}

void Interest::remove_entity(ambit_id entity) {
    check(ambit_interest_remove_entity(index(), entity));
}

void Interest::move_entity(ambit_id entity, Point position) {
    const ambit_vec2 flat = position.in_plane();
    check(position.is_flat ? ambit_interest_move_entities(index(), &entity, &flat, 1)
                           : ambit_interest_move_entities3(index(), &entity, &position.at, 1));
}

void Interest::move_entities_2d(const Ids& entities, const std::vector<ambit_vec2>& positions) {
    require_pairs(entities.size(), positions.size());
    check(
        ambit_interest_move_entities(index(), entities.data(), positions.data(), entities.size()));
}

void Interest::move_entities_3d(const Ids& entities, const std::vector<Vector3>& positions) {
    require_pairs(entities.size(), positions.size());
    const auto swapped = column<ambit_vec3>(std::span(positions), to_ambit);
    check(ambit_interest_move_entities3(index(), entities.data(), swapped.data(), entities.size()));
}

void Interest::add_observer(ambit_id observer, Options rules) {
    const ObserverDef owner(std::move(rules));
    check(ambit_interest_add_observer(index(), observer, &owner.def));
}

void Interest::add_observer_around(ambit_id observer, ambit_id entity, float enter, float leave) {
    check(ambit_interest_add_observer_around(index(), observer, entity, {enter, leave}));
}

void Interest::set_observer_rules(ambit_id observer, Options rules) {
    const ObserverDef owner(std::move(rules));
    check(ambit_interest_set_observer(index(), observer, &owner.def));
}

void Interest::remove_observer(ambit_id observer) {
    check(ambit_interest_remove_observer(index(), observer));
}

void Interest::move_view(ambit_id observer, std::uint32_t view, Point position, Point facing) {
    const ambit_view_move move{observer, view, position.at, facing.in_plane()};
    check(ambit_interest_move_views(index(), &move, 1));
}

Dictionary Interest::step() {
    const ambit_change* first = nullptr;
    const std::size_t count = ask<std::size_t>(ambit_interest_step, index(), &first);
    const std::span changes(first, count);
    return {{"observers", column<ambit_id>(changes, &ambit_change::observer)},
            {"entities", column<ambit_id>(changes, &ambit_change::entity)},
            {"entered", column<std::uint8_t>(changes, &ambit_change::entered)},
            {"reasons", column<std::uint8_t>(changes, &ambit_change::reason)},
            {"distances", column<float>(changes, &ambit_change::distance)}};
}

bool Interest::sees(ambit_id observer, ambit_id entity) {
    return ask<bool>(ambit_interest_sees, index(), observer, entity);
}

bool Interest::sees_place(ambit_id observer, Point place, std::uint32_t space) {
    return ask<bool>(ambit_interest_sees_place, index(), observer, space, place.at);
}

Ids Interest::set_of(ambit_id observer) {
    return list<ambit_id>(ambit_interest_set_of, index(), observer);
}

Ids Interest::observers_of(ambit_id entity) {
    return list<ambit_id>(ambit_interest_observers_of, index(), entity);
}

Dictionary Interest::explain(ambit_id observer, ambit_id entity) {
    const auto why = ask<ambit_explanation>(ambit_interest_explain, index(), observer, entity);
    return {{"visible", why.visible},
            {"reason", ambit_reason_name(why.reason)},
            {"distance", why.distance},
            {"radius", why.radius}};
}

ambit_interest* Interest::index() {
    if (is_filtering_) {
        throw Failure("a filter may not use the AmbitInterest that calls it", Error::busy);
    }
    if (!index_) {
        create(fill<ambit_interest_def>(ambit_default_interest_def));
    }
    return index_.get();
}

void Interest::create(const ambit_interest_def& def) {
    index_.reset(ask<ambit_interest*>(ambit_interest_create, &def), ambit_interest_destroy);
}

/// A filter that fails hides the entity, so that a fault in a script gives away no secret.
bool Interest::filter(void* context, ambit_id observer, ambit_id entity) noexcept {
    Interest& self = *static_cast<Interest*>(context);
    bool is_allowed = false;
    self.is_filtering_ = true;
    try {
        is_allowed = argument<bool>(self.filter_.function.call("call", observer, entity),
                                    "the filter's result");
    } catch (const std::exception&) {
        log_exception("filter");
    }
    self.is_filtering_ = false;
    return is_allowed;
}

void register_interest() {
    Class<Interest>()
        .method<&Interest::configure>("configure", {"options"})
        .method<&Interest::add_entity>("add_entity", {"entity", "position", "rules"}, Optional{1})
        .method<&Interest::set_entity_rules>("set_entity_rules", {"entity", "rules"})
        .method<&Interest::remove_entity>("remove_entity", {"entity"})
        .method<&Interest::move_entity>("move_entity", {"entity", "position"})
        .method<&Interest::move_entities_2d>("move_entities_2d", {"entities", "positions"})
        .method<&Interest::move_entities_3d>("move_entities_3d", {"entities", "positions"})
        .method<&Interest::add_observer>("add_observer", {"observer", "rules"})
        .method<&Interest::add_observer_around>("add_observer_around",
                                                {"observer", "entity", "enter", "leave"})
        .method<&Interest::set_observer_rules>("set_observer_rules", {"observer", "rules"})
        .method<&Interest::remove_observer>("remove_observer", {"observer"})
        .method<&Interest::move_view>("move_view", {"observer", "view", "position", "facing"})
        .method<&Interest::step>("step")
        .method<&Interest::sees>("sees", {"observer", "entity"})
        .method<&Interest::sees_place>("sees_place", {"observer", "place", "space"}, Optional{1})
        .method<&Interest::set_of>("set_of", {"observer"})
        .method<&Interest::observers_of>("observers_of", {"entity"})
        .method<&Interest::explain>("explain", {"observer", "entity"})
        .method<&reason_name>("reason_name", {"reason"});
}

}  // namespace ambit::godot
