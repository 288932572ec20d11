#include "server/world/state.hpp"

#include "proto/features.hpp"
#include "server/base/assert.hpp"
#include "server/rules/schema.hpp"

#include <stdexcept>

namespace ambit::world {
namespace {

std::uint32_t ticks_in_ms(double ms, const Settings& settings) {
    return static_cast<std::uint32_t>(std::ceil(ms * settings.server.tick_rate / 1000));
}

}  // namespace

State::State(const Settings& run_settings, GameRules game_rules, Map map, Tick first_tick)
    : settings(run_settings),
      rules(std::move(game_rules)),
      bounds(map.bounds),
      spawns(std::move(map.spawns)),
      random(settings.world.seed),
      interest({.filter = [this](ObserverId observer,
                                 EntityId entity) { return filter(observer, entity); },
                .walls = &walls,
                .linger_steps = ticks_in_ms(settings.interest.linger_ms, settings)}),
      history({.ticks = ticks_in_ms(settings.hits.max_rewind_ms, settings) + 1}, first_tick) {
    rules::check_kinds(rules.kinds);
    for (const std::string& name : rules.needed_features) {
        if (std::ranges::count(protocol::feature_names, name) == 0) {
            throw std::invalid_argument("the game needs the feature \"" + name +
                                        "\", which the protocol does not have");
        }
    }
    for (const Kind& kind : rules.kinds) {
        if (const Status status = history.add_shape(kind.hitboxes, shapes.emplace_back());
            status != Status::ok) {
            throw std::invalid_argument("a hitbox of kind \"" + kind.name +
                                        "\": " + std::string(describe(status)));
        }
    }
    for (const Wall& wall : map.walls) {
        require(walls.add(next_wall++, wall));
    }
}

Slot State::slot_of(EntityId entity) const {
    const Slot slot = slots.find(entity);
    if (slot == no_slot || !entities[slot].alive) {
        throw std::invalid_argument("there is no entity " + std::to_string(entity));
    }
    return slot;
}

Seat& State::seat_of(ClientId client) {
    const auto seat = seats.find(client);
    if (seat == seats.end()) {
        throw std::invalid_argument("there is no client " + std::to_string(client));
    }
    return seat->second;
}

void State::refresh_observer(const Seat& seat) {
    AMBIT_ASSERT(!is_published);
    if (!seat.observing) {
        return;
    }
    ObserverRules observer{.space = seat.space};
    if (seat.entity != no_slot) {
        const Entity& entity = entities[seat.entity];
        observer = ObserverRules::around(
            entity.id, {settings.interest.enter_radius, *settings.interest.leave_radius});
        observer.space = entity.space;
    }
    if (!seat.views.empty()) {
        observer.views = seat.views;
    }
    observer.layers = seat.layers;
    observer.groups = seat.groups;
    observer.max_visible = settings.interest.max_visible;
    observer.filtered = filter != nullptr;
    if (settings.interest.line_of_sight) {
        observer.sight_margin = seat.sight_margin;
    }
    const ObserverId id = seat.info.observer;
    require(interest.observer_rules(id) != nullptr ? interest.set_observer_rules(id, observer)
                                                   : interest.add_observer(id, observer));
}

void State::set_motion(Slot slot, const Motion& motion) {
    Entity& entity = entities[slot];
    if (motion.position != entity.motion.position || motion.heading != entity.motion.heading) {
        require(std::isfinite(motion.heading) ? interest.move_entity(entity.id, motion.position)
                                              : Status::bad_direction);
        if (entity.hittable) {
            require(history.move(entity.id, {motion.position, motion.heading}));
        }
        note_move(slot);
    }
    entity.motion = motion;
}

void State::note_move(Slot slot) {
    AMBIT_ASSERT(!is_published);
    Entity& entity = entities[slot];
    if (!std::exchange(entity.moved, true)) {
        news.moves.push_back({.slot = slot, .entity = entity.id, .from = entity.motion.position});
    }
}

void State::note_revision(Slot slot) {
    AMBIT_ASSERT(!is_published);
    if (!std::exchange(entities[slot].revised, true)) {
        news.revisions.push_back({slot});
    }
}

void State::keep_until_seen(Slot slot) {
    if (!entities[slot].is_new) {
        return;
    }
    while (slot != no_slot && entities[slot].alive &&
           !std::exchange(entities[slot].must_be_seen, true)) {
        kept.push_back(slot);
        slot = entities[slot].parent ? slots.find(*entities[slot].parent) : no_slot;
    }
}

void State::remove(Slot slot) {
    require(interest.remove_entity(entities[slot].id));
    news.despawns.push_back(slot);
}

void State::run_posted() {
    std::vector<std::function<void(World&)>> work;
    {
        const std::scoped_lock lock(posted_mutex);
        work.swap(posted);
    }
    for (const auto& each : work) {
        each(world);
    }
}

const News& State::publish(Workers& workers) {
    AMBIT_ASSERT(!is_published);
    is_published = true;
    news.tick = tick();
    for (News::Move& move : news.moves) {
        Entity& entity = entities[move.slot];
        entity.moved = false;
        move.jumps = entity.jumps;
        move.to = {entity.motion.position, entity.motion.heading};
        move.despawned = !entity.alive && !entity.must_be_seen;
    }
    for (News::Revision& revision : news.revisions) {
        entities[revision.slot].revised = false;
        revision.revision = entities[revision.slot].revision;
    }
    news.set_changes = interest.step(workers);
    recent_changes.record(news.set_changes, tick(), history.oldest());
    return news;
}

void State::end_tick() {
    AMBIT_ASSERT(is_published);
    is_published = false;
    for (const Slot slot : news.despawns) {
        AMBIT_ASSERT(!entities[slot].alive);
        slots.erase(slot);
    }
    for (const News::Spawned& spawn : news.spawns) {
        entities[spawn.slot].is_new = false;
    }
    news.clear();
    history.advance();
    for (const Slot slot : kept) {
        entities[slot].must_be_seen = false;
        if (!entities[slot].alive) {
            remove(slot);
        }
    }
    kept.clear();
}

}  // namespace ambit::world
