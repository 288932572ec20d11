// AmbitHistory: what a shot at a past moment hit. A 2D game's bodies are 3D ones at height 0.

#include "c_api.hpp"
#include "classes.hpp"

#include <deque>

namespace ambit::godot {

template <>
struct Convert<ambit_pose3> {
    static constexpr Type type = GDEXTENSION_VARIANT_TYPE_NIL;

    static ambit_pose3 from(const Variant& value) {
        if (value.type() == GDEXTENSION_VARIANT_TYPE_TRANSFORM2D) {
            const ambit_vec2 half = ambit_direction_of(value.call("get_rotation").as<float>() / 2);
            return {value.get("origin").as<Point>().at, {0, 0, half.y, half.x}};
        }
        if (value.type() != GDEXTENSION_VARIANT_TYPE_TRANSFORM3D) {
            value.refuse("Transform2D or Transform3D");
        }
        const ambit_quat turn = Plain<ambit_quat, GDEXTENSION_VARIANT_TYPE_QUATERNION>::from(
            value.get("basis").call("get_rotation_quaternion"));
        // Swapping two axes is a reflection, which reverses every turn.
        return {value.get("origin").as<ambit_vec3>(), {-turn.x, -turn.z, -turn.y, turn.w}};
    }
};

namespace {

class History {
public:
    static constexpr const char* class_name = "AmbitHistory";

    void configure(Options options) {
        if (history_) {
            throw Failure("configure must be the first call on an AmbitHistory",
                          Error::unconfigured);
        }
        auto def = fill<ambit_history_def>(ambit_default_history_def);
        options.read("ticks", def.ticks);
        options.read("first_tick", def.first_tick);
        options.finish();
        create(def);
    }

    /// Shapes are numbered from 1, so that the 0 of a failed call is never taken for one.
    std::uint32_t add_shape(std::vector<Options> parts) {
        std::deque<std::string> names;
        std::vector<ambit_hitbox3> hitboxes;
        for (Options& part : parts) {
            ambit_hitbox3 hitbox{.pose = {.rotation = {0, 0, 0, 1}}};
            part.read("name", names.emplace_back());
            hitbox.name = names.back().c_str();
            part.read("transform", hitbox.pose);
            part.read("radius", hitbox.radius);
            if (Point half; part.read("half_size", half)) {
                // A flat box gets some thickness, so that a shot does not merely graze it.
                hitbox.half_size = {half.at.x, half.at.y, half.is_flat ? 1 : half.at.z};
            }
            part.finish();
            hitboxes.push_back(hitbox);
        }
        return 1 + ask<std::uint32_t>(ambit_history3_add_shape, history(), hitboxes.data(),
                                      hitboxes.size());
    }

    void add(ambit_id entity, std::uint32_t shape, const ambit_pose3& pose, Options options) {
        auto def = fill<ambit_body_def>(ambit_default_body_def);
        def.shape = shape - 1;
        options.read("space", def.space);
        options.read("layers", def.layers);
        options.finish();
        check(ambit_history3_add(history(), entity, &def, &pose));
    }

    void move(ambit_id entity, const ambit_pose3& pose) {
        check(ambit_history3_move(history(), &entity, &pose, 1));
    }

    void teleport(ambit_id entity, const ambit_pose3& pose, std::uint32_t space) {
        check(ambit_history3_teleport(history(), entity, &pose, space));
    }

    void reshape(ambit_id entity, std::uint32_t shape) {
        check(ambit_history3_reshape(history(), entity, shape - 1));
    }

    void remove(ambit_id entity) { check(ambit_history3_remove(history(), entity)); }
    void advance() { check(ambit_history3_advance(history())); }

    std::uint64_t tick() {
        std::uint64_t oldest = 0;
        return ask<std::uint64_t>(ambit_history3_span, history(), &oldest);
    }

    Dictionary cast(Point from, Point direction, float length, double moment, Options options) {
        ambit_ray3 ray{from.at, direction.at, length, 0};
        auto query = fill<ambit_hit_query_def>(ambit_default_hit_query_def);
        query.moment = moment;
        query.has_ignore = options.read("ignore", query.ignore);
        options.read("space", query.space);
        options.read("mask", query.mask);
        options.read("radius", ray.radius);
        options.finish();
        ambit_hit hit{};
        if (ask<std::size_t>(ambit_history3_cast, history(), &ray, &query, &hit, 1U) == 0) {
            return {};
        }
        return {{"entity", hit.entity},
                {"hitbox", hit.hitbox_name},
                {"position", from.alike(hit.point)},
                {"normal", from.alike(hit.normal)},
                {"distance", hit.distance},
                {"alive", hit.alive}};
    }

private:
    void create(const ambit_history_def& def) {
        history_.reset(ask<ambit_history3*>(ambit_history3_create, &def), ambit_history3_destroy);
    }

    ambit_history3* history() {
        if (!history_) {
            create(fill<ambit_history_def>(ambit_default_history_def));
        }
        return history_.get();
    }

    std::shared_ptr<ambit_history3> history_;
};

}  // namespace

void register_history() {
    Class<History>()
        .method<&History::configure>("configure", {"options"})
        .method<&History::add_shape>("add_shape", {"hitboxes"})
        .method<&History::add>("add", {"entity", "shape", "transform", "options"}, Optional{1})
        .method<&History::move>("move", {"entity", "transform"})
        .method<&History::teleport>("teleport", {"entity", "transform", "space"}, Optional{1})
        .method<&History::reshape>("reshape", {"entity", "shape"})
        .method<&History::remove>("remove", {"entity"})
        .method<&History::advance>("advance")
        .method<&History::tick>("get_tick")
        .method<&History::cast>("cast", {"from", "direction", "length", "moment", "options"},
                                Optional{1});
}

}  // namespace ambit::godot
