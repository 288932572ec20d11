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

protocol::Features features_needed_by(const GameRules& rules) {
    for (const std::string& name : rules.needed_features) {
        if (std::ranges::count(protocol::feature_names, name) == 0) {
            throw std::invalid_argument("the game needs the feature \"" + name +
                                        "\", which the protocol does not have");
        }
    }
    auto features = protocol::Features::named(rules.needed_features);
    if (rules.has_height) {
        features.add(protocol::Feature::height);
    }
    for (const Kind& kind : rules.kinds) {
        for (const Property& property : kind.properties) {
            if (property.type == PropertyType::entity) {
                features.add(protocol::Feature::references);
            }
            if (property.max_entries != 0) {
                features.add(protocol::Feature::collections);
            }
        }
    }
    return features;
}

std::vector<ShapeId> add_shapes(const Kind& kind, History& history, History3& history3) {
    std::vector<ShapeId> shapes;
    const auto add = [&](const auto& shape) {
        ShapeId twin{};
        for (const Status status : {history.add_shape(shape.hitboxes, shapes.emplace_back()),
                                    history3.add_shape(shape.hitboxes3, twin)}) {
            if (status != Status::ok) {
                throw std::invalid_argument("a hitbox of kind \"" + kind.name +
                                            "\": " + std::string(describe(status)));
            }
        }
        AMBIT_ASSERT(twin == shapes.back());
    };
    add(kind);
    std::ranges::for_each(kind.postures, add);
    return shapes;
}

HistoryOptions history_options(const Settings& settings) {
    return {.ticks = ticks_in_ms(settings.hits.max_rewind_ms, settings) + 1};
}

/// Adds a view that holds nothing but the lowest carrier under this entity, and so all who ride it.
void hold_carrier(const ReadOnlyWorld& world, Slot slot, std::vector<View>& views) {
    const View view{.follows = world.entities[world.lowest_under(slot)].id, .radii = {0, 0}};
    if (views.size() < ObserverRules::max_views && std::ranges::count(views, view) == 0) {
        views.push_back(view);
    }
}

[[noreturn]] void refuse_call(Call call, const std::string& cause) {
    const std::string_view signature = call.function_name();
    const std::size_t start = signature.find("World::");
    if (start == std::string_view::npos) {
        throw std::invalid_argument(cause);
    }
    const std::string_view name = signature.substr(start, signature.find('(', start) - start);
    throw std::invalid_argument(std::string(name) + ": " + cause);
}

}  // namespace

State::State(const Settings& run_settings, GameRules game_rules, Map main_map, Tick first_tick)
    : settings(run_settings),
      rules(std::move(game_rules)),
      map(std::make_shared<const Map>(std::move(main_map))),
      random(settings.world.seed),
      interest({.filter =
                    [this](ObserverId observer, EntityId entity) {
                        try {
                            return filter(observer, entity);
                        } catch (...) {
                            on_filter_error();
                            return false;
                        }
                    },
                .walls = &walls,
                .linger_steps = ticks_in_ms(settings.interest.linger_ms, settings)}),
      history(history_options(settings), first_tick),
      paths(history_options(settings), first_tick),
      history3(history_options(settings), first_tick),
      paths3(history_options(settings), first_tick) {
    rules::check_kinds(rules.kinds, rules.has_height);
    needed_features = features_needed_by(rules);
    require(paths.add_shape({}, no_shape));
    require(paths3.add_shape({}, no_shape));
    for (const Kind& kind : rules.kinds) {
        shapes.push_back(add_shapes(kind, history, history3));
        require(paths.add_shape(std::array{Hitbox::circle({}, kind.solid_radius)},
                                solid_shapes.emplace_back()));
        has_solid_kinds = has_solid_kinds || kind.solid_radius > 0;
    }
    for (const Wall& wall : map->walls) {
        require(walls.add(next_wall++, wall));
    }
    if (is_clustered()) {
        if (!rules.runs_in_a_cluster) {
            throw std::invalid_argument("cluster.nats is set, but the game \"" + rules.name +
                                        "\" has not set GameRules::runs_in_a_cluster");
        }
        needed_features.add(protocol::Feature::tickets);
        needed_features.add(protocol::Feature::handoff);
    }
}

Slot State::slot_of(EntityId entity, Call call) const {
    const Slot slot = slots.find(entity);
    if (slot == no_slot || !entities[slot].alive) {
        refuse_call(call, "there is no entity " + std::to_string(entity));
    }
    return slot;
}

Slot State::slot_to_move(EntityId entity, Call call) const {
    const Slot slot = slot_of(entity, call);
    if (entities[slot].is_ghost && !may_change_ghosts) [[unlikely]] {
        refuse_call(call, "entity " + std::to_string(entity) + " is a ghost, which only node " +
                              std::to_string(tenures[slot].deed.node) +
                              " may change; check is_local, or use tell");
    }
    return slot;
}

Slot State::slot_to_edit(EntityId entity, Call call) {
    const Slot slot = slot_to_move(entity, call);
    note_edit(slot);
    return slot;
}

void State::note_edit(Slot slot) {
    if (node != 0 && !entities[slot].is_ghost) {
        news.edits.push_back(slot);
    }
}

void State::check_has_joined(Call call) const {
    if (is_clustered() && node == 0) {
        refuse_call(call, "every node of a cluster runs on_start, so do this in on_fill");
    }
}

std::uint64_t State::take_ids(std::uint64_t& next, std::uint64_t count) const {
    if (count > end_of_ids - next) {
        throw std::invalid_argument("this server has used all its ids; restart it");
    }
    return std::exchange(next, next + count);
}

Seat& State::seat_of(ClientId client, Call call) {
    const auto seat = seats.find(client);
    if (seat == seats.end()) {
        refuse_call(call, "there is no client " + std::to_string(client));
    }
    return seat->second;
}

bool State::is_closed(SpaceId space) const {
    return space >= first_opened_space && (space < next_space || node != 0) &&
           !open_spaces.contains(space);
}

void State::check_space(SpaceId space, Call call) const {
    if (is_closed(space)) {
        refuse_call(call, "space " + std::to_string(space) + " is not open");
    }
}

void State::check_height(std::string_view call) const {
    if (!rules.has_height) {
        throw std::invalid_argument(std::string(call) + " needs GameRules::has_height");
    }
}

void State::check_wall(const Wall& wall) const {
    if (wall.has_height()) {
        check_height("a wall with a base or a top");
    }
}

void State::refresh_observer(Seat& seat) {
    AMBIT_ASSERT(!is_published);
    Slot placed_by = seat.entity;
    if (placed_by == no_slot && !seat.views.empty() && seat.views[0].follows &&
        world.exists(*seat.views[0].follows)) {
        placed_by = slots.find(*seat.views[0].follows);
    }
    residents.erase({seat.space, seat.info.id});
    if (placed_by != no_slot) {
        seat.space = entities[placed_by].space;
    } else {
        seat.space = seat.given_space.value_or(seat.space);
        seat.space = is_closed(seat.space) ? 0 : seat.space;
    }
    residents.emplace(seat.space, seat.info.id);
    seat.refreshed_at = tick();
    if (node != 0) {
        news.refreshed.push_back(seat.info.id);
    }
    if (!seat.observing) {
        return;
    }
    // Sight is judged from one eye for all postures, with a margin that covers the others.
    const rules::EyeSpan eyes = rules.has_height && seat.entity != no_slot
                                    ? rules::eye_span_of(read_only.kind_of(seat.entity))
                                    : rules::EyeSpan();
    ObserverRules observer;
    if (seat.entity != no_slot) {
        observer = ObserverRules::around(
            entities[seat.entity].id,
            {settings.interest.enter_radius, *settings.interest.leave_radius});
        observer.views[0].z = eyes.middle;
    }
    if (!seat.views.empty()) {
        observer.views = seat.views;
    }
    if (seat.entity != no_slot && entities[seat.entity].rides) {
        hold_carrier(read_only, seat.entity, observer.views);
    }
    if (seat.vehicle != no_slot) {
        hold_carrier(read_only, seat.vehicle, observer.views);
    }
    observer.space = seat.space;
    observer.layers = seat.layers;
    observer.groups = seat.groups;
    observer.max_visible = settings.interest.max_visible;
    observer.filtered = filter != nullptr;
    if (settings.interest.line_of_sight) {
        observer.sight_margin = seat.sight_margin + eyes.spread;
        if (rules.has_height && !rules.kinds.empty()) {
            observer.sight_stature =
                std::ranges::max_element(rules.kinds, {}, &Kind::height)->height;
        }
    }
    const ObserverId id = seat.info.observer;
    require(interest.observer_rules(id) != nullptr ? interest.set_observer_rules(id, observer)
                                                   : interest.add_observer(id, observer));
}

void State::refresh_observers() {
    // In order of id, so that the table's order cannot reach the order of the log.
    std::map<ClientId, Seat*> in_order;
    for (auto& [id, seat] : seats) {
        in_order[id] = &seat;
    }
    for (const auto& [id, seat] : in_order) {
        refresh_observer(*seat);
    }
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

std::vector<std::function<void(World&)>> State::take_posted() {
    const std::scoped_lock lock(posted_mutex);
    return std::exchange(posted, {});
}

const News& State::publish(Workers& workers) {
    AMBIT_ASSERT(!is_published);
    is_published = true;
    news.tick = tick();
    for (News::Move& move : news.moves) {
        Entity& entity = entities[move.slot];
        entity.moved = false;
        move.jumps = entity.jumps;
        move.to = entity.pose();
        move.despawned = !entity.alive && !entity.must_be_seen;
        if (entity.has_path) {
            const Stance& stance = stances[move.slot];
            move.jumps += stance.changes;
            news.placings.push_back({move.slot, stance.passable, stance.reach,
                                     entity.rides ? *entity.parent : 0, stance.local});
        }
        if (rules.has_height) {
            const Motion& motion = entity.motion;
            news.heights.push_back({entity.rides ? stances[move.slot].local_z : motion.z,
                                    motion.rise, motion.pitch, motion.roll, motion.posture});
        }
    }
    for (News::Revision& revision : news.revisions) {
        entities[revision.slot].revised = false;
        revision.revision = entities[revision.slot].revision;
    }
    news.set_changes = interest.step(workers);
    recent_changes.record(news.set_changes, tick(), history.oldest());
    nearby.count_viewers(news.set_changes);
    return news;
}

void State::end_tick() {
    AMBIT_ASSERT(is_published);
    is_published = false;
    for (const Slot slot : news.despawns) {
        AMBIT_ASSERT(!entities[slot].alive);
        projectiles.erase(entities[slot].id);
        tenures[slot].is_buried = true;
        graves.emplace_back(tick(), slot);
    }
    for (const Slot slot : news.collections) {
        for (const HeldValue& value : entities[slot].values) {
            if (value.collection != nullptr) {
                value.collection->end_tick();
            }
        }
    }
    const Tick kept_ticks = node != 0 ? Tenancy::memory_s * settings.server.tick_rate : 0;
    for (; !graves.empty() && graves.front().first + kept_ticks <= tick(); graves.pop_front()) {
        const Slot slot = graves.front().second;
        entities[slot].values.clear();
        // A ghost may have come back, in another slot.
        slots.find(entities[slot].id) == slot ? slots.erase(slot) : slots.release(slot);
    }
    for (const News::Spawned& spawn : news.spawns) {
        entities[spawn.slot].is_new = false;
    }
    news.clear();
    history.advance();
    paths.advance();
    history3.advance();
    paths3.advance();
    for (const Slot slot : kept) {
        entities[slot].must_be_seen = false;
        if (!entities[slot].alive) {
            remove(slot);
        }
    }
    kept.clear();
}

void State::skip_to(Tick later) {
    const Tick ticks = later - tick();
    history.skip(ticks);
    paths.skip(ticks);
    history3.skip(ticks);
    paths3.skip(ticks);
}

}  // namespace ambit::world
