#include "client_sim/link/random.hpp"
#include "tests/bench/bench.hpp"

#include <ambit/spatial/history.hpp>
#include <ambit/spatial/interest.hpp>
#include <ambit/spatial/quadtree.hpp>
#include <ambit/spatial/walls.hpp>

#include <fmt/format.h>

// Awkward loads, each at one size and at ten times that. A ratio near 10 is linear, and one near
// 100 is quadratic.

namespace ambit::bench {
namespace {

/// Half the side of a world that holds so many at the standard density.
float half_world(EntityId count) {
    return std::sqrt(78.5F * static_cast<float>(count)) / 2;
}

template <class Work>
void for_ids(EntityId count, Work work) {
    for (EntityId id = 0; id < count; ++id) {
        require(work(id));
    }
}

double scatter(EntityId count) {
    sim::Random random(1);
    Interest interest;
    for_ids(count, [&](EntityId id) { return interest.add_entity(id, {}); });
    interest.step();
    return time_ms([&] {
        for_ids(count, [&](EntityId id) { return interest.move_entity(id, random.point(1000)); });
        interest.step();
    });
}

double scatter_quadtree(EntityId count) {
    sim::Random random(1);
    Quadtree tree;
    for_ids(count, [&](EntityId id) { return tree.insert(id, Box::around({}, 1)); });
    return time_ms([&] {
        for_ids(count, [&](EntityId id) { return tree.move(id, Box::around({}, 1)); });
        for_ids(count,
                [&](EntityId id) { return tree.move(id, Box::around(random.point(1000), 1)); });
    });
}

double scatter_history(EntityId count) {
    sim::Random random(1);
    History history({.ticks = 4});
    ShapeId shape{};
    require(history.add_shape(std::vector{Hitbox::circle("body", 0.3F)}, shape));
    for_ids(count, [&](EntityId id) { return history.add(id, {shape}, {}); });
    return time_ms([&] {
        for (int tick = 0; tick < 12; ++tick) {
            history.advance();
            for_ids(count, [&](EntityId id) {
                return tick == 1 ? history.teleport(id, {random.point(1000)}) : Status::ok;
            });
        }
    });
}

/// Adds entities with these rules, steps, and removes them again.
template <class RulesFor>
double come_and_go(EntityId count, RulesFor rules_for) {
    sim::Random random(1);
    Interest interest;
    require(interest.add_observer(0, {.views = {View{}}, .groups = {0}}));
    return time_ms([&] {
        for_ids(count, [&](EntityId id) {
            return interest.add_entity(id, random.point(id == 0 ? 1 : 1000), rules_for(id));
        });
        interest.step();
        for_ids(count, [&](EntityId id) { return interest.remove_entity(id); });
        interest.step();
    });
}

double always(EntityId count) {
    return come_and_go(count, [](EntityId id) {
        return EntityRules{.owner = 0, .group = 0, .always_for = static_cast<Audience>(1 + id % 3)};
    });
}

double ranged(EntityId count) {
    return come_and_go(count, [](EntityId) { return EntityRules{.range = Radii{}}; });
}

double chain(EntityId count) {
    return come_and_go(count, [](EntityId id) {
        return EntityRules{.parent = id != 0 ? std::optional(id - 1) : std::nullopt};
    });
}

double siblings(EntityId count) {
    return come_and_go(count, [](EntityId id) {
        return EntityRules{.parent = id != 0 ? std::optional<EntityId>(0) : std::nullopt};
    });
}

double spectators(EntityId count) {
    Interest interest;
    for_ids(2, [&](EntityId id) { return interest.add_entity(id, {}); });
    return time_ms([&] {
        for_ids(count,
                [&](EntityId id) { return interest.add_observer(id, ObserverRules::around(0)); });
        interest.step();
        for_ids(count, [&](EntityId id) { return interest.remove_observer(id); });
        interest.step();
    });
}

double instances(EntityId count) {
    Interest interest;
    return time_ms([&] {
        for_ids(count, [&](EntityId id) {
            ObserverRules rules = ObserverRules::around(id);
            rules.space = static_cast<SpaceId>(id / 4);
            require(interest.add_entity(id, {}, {.space = rules.space}));
            return interest.add_observer(id, rules);
        });
        interest.step();
        interest.step();
    });
}

double warm_step(Interest& interest) {
    interest.step();
    interest.step();
    return median_ms(5, [&] { interest.step(); });
}

double thin_boxes(EntityId count) {
    sim::Random random(1);
    Interest interest;
    const float half = half_world(count);
    for_ids(count, [&](EntityId id) { return interest.add_entity(id, random.point(half)); });
    for_ids(100, [&](ObserverId id) {
        const View view{.position = random.point(half),
                        .radii = {1, 1},
                        .shape = ViewShape::box,
                        .aspect = 10'000};
        return interest.add_observer(id, {.views = {view}});
    });
    return warm_step(interest);
}

double many_views(EntityId count) {
    sim::Random random(1);
    Interest interest;
    for_ids(count,
            [&](EntityId id) { return interest.add_entity(id, random.point(half_world(count))); });
    for_ids(count / 64, [&](ObserverId id) {
        ObserverRules rules;
        for (EntityId unit = 0; unit < 64; ++unit) {
            rules.views.push_back({.follows = 64 * id + unit});
        }
        return interest.add_observer(id, rules);
    });
    return warm_step(interest);
}

/// Players at the standard density.
void add_players(Interest& interest, EntityId count) {
    sim::Random random(1);
    for_ids(count,
            [&](EntityId id) { return interest.add_entity(id, random.point(half_world(count))); });
}

void add_their_observers(Interest& interest, EntityId count) {
    for_ids(count,
            [&](EntityId id) { return interest.add_observer(id, ObserverRules::around(id)); });
}

double private_things(EntityId count) {
    Interest interest;
    add_players(interest, count);
    add_their_observers(interest, count);
    for_ids(count, [&](EntityId id) {
        return interest.add_entity(
            count + id, {1e6F, static_cast<float>(id)},
            {.owner = id, .always_for = Audience::everyone, .only_for = Audience::owner});
    });
    return warm_step(interest);
}

double after_giant(EntityId count) {
    Interest interest;
    add_players(interest, count);
    require(interest.add_observer(0, ObserverRules::around(0, {1e5F, 1e5F})));
    interest.step();
    require(interest.remove_observer(0));
    add_their_observers(interest, count / 10);
    return warm_step(interest);
}

double capped_at_rest(EntityId count) {
    Interest interest;
    for_ids(count, [&](EntityId id) {
        ObserverRules rules = ObserverRules::around(id);
        rules.max_visible = 50;
        require(interest.add_entity(id, {}));
        return interest.add_observer(id, rules);
    });
    return warm_step(interest);
}

/// A thousand slides among parallel walls that are 10 km long and 2 m apart.
template <int degrees>
double slides(EntityId count) {
    sim::Random random(1);
    Walls walls;
    const Vec2 along = direction_of(degrees / 57.29578F);
    const Vec2 across{along.y, -along.x};
    for_ids(count, [&](WallId id) {
        const Vec2 start = across * static_cast<float>(2 * id);
        return walls.add(id, {{start, start + along * 10'000}, false});
    });
    return median_ms(5, [&] {
        for (int slide = 0; slide < 1000; ++slide) {
            const Vec2 place = across * static_cast<float>(2 * random.below(count) + 1) +
                               along * random.between(0, 10'000);
            static_cast<void>(walls.slide({place, 0.3F}, random.direction() * 0.2F));
        }
    });
}

/// A thousand slides among scattered diagonal fences, at one density.
double fences(EntityId count) {
    sim::Random random(1);
    Walls walls;
    const float half = 10 * half_world(count);
    for_ids(count, [&](WallId id) {
        const Vec2 start = random.point(half);
        return walls.add(id, {{start, start + random.direction() * 80}, false});
    });
    return median_ms(5, [&] {
        for (int slide = 0; slide < 1000; ++slide) {
            static_cast<void>(walls.slide({random.point(half), 0.3F}, random.direction() * 0.2F));
        }
    });
}

struct Load {
    const char* name;
    double (*run)(EntityId count);
    EntityId size;
    const char* note;
};

constexpr std::array loads{
    Load{"scatter", scatter, 100'000, "entities leave one spot"},
    Load{"scatter_tree", scatter_quadtree, 100'000, "the same in a Quadtree"},
    Load{"scatter_bodies", scatter_history, 100'000, "the same in a History"},
    Load{"always", always, 100'000, "entities with always_for come and go"},
    Load{"ranged", ranged, 100'000, "entities with a range come and go"},
    Load{"chain", chain, 100'000, "a chain of parents comes and goes"},
    Load{"siblings", siblings, 100'000, "the children of one parent come and go"},
    Load{"spectators", spectators, 100'000, "observers of one entity come and go"},
    Load{"instances", instances, 100'000, "players arrive, four to a space"},
    Load{"thin_boxes", thin_boxes, 40'000, "a step for 100 views of 2 m by 20 km"},
    Load{"many_views", many_views, 64'000, "a step for 64 scattered views an observer"},
    Load{"capped_at_rest", capped_at_rest, 4'000, "a step for capped observers on one spot"},
    Load{"fences", fences, 40'000, "1,000 slides among scattered 80 m fences"},
    Load{"private", private_things, 40'000, "a step with an entity always for each owner alone"},
    Load{"after_giant", after_giant, 100'000, "a step after a giant view has come and gone"},
    Load{"slides_90", slides<90>, 10'000, "1,000 slides among long upright walls"},
    Load{"slides_45", slides<45>, 10'000, "the same at 45 degrees"},
    Load{"slides_20", slides<20>, 10'000, "the same at 20 degrees"}};

}  // namespace

Rows run_growth(const Options& /*options*/) {
    Rows rows;
    for (const Load& load : loads) {
        for (const EntityId size : {load.size / 10, load.size}) {
            const double ms = median({load.run(size), load.run(size), load.run(size)});
            rows.push_back(
                {load.name, std::to_string(size), ms, 0, size == load.size ? load.note : ""});
        }
    }
    return rows;
}

}  // namespace ambit::bench
