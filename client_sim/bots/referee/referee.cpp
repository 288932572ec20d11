#include "client_sim/bots/referee/referee.hpp"

#include "client_sim/bots/referee/properties.hpp"

#include <utility>

namespace ambit::sim {
namespace {

constexpr Vec2 nowhere{HUGE_VALF, HUGE_VALF};

/// With line of sight, a ghost is hidden from everywhere within this of both bodies. It is at least
/// half a metre more than the server's margin, which grows with speed and with rarer snapshots.
float ghost_margin_m(const ServerInfo& info, float top_speed) {
    const double longest_delay_s = 1.0 / 3 + (3.0 + 2 * info.snapshot_ticks()) / info.tick_rate;
    return std::max(4.0F, 1 + top_speed * static_cast<float>(longest_delay_s));
}

const Replica* own_replica(const Client& client) {
    return client.own() != nullptr ? client.find(client.own()->entity) : nullptr;
}

/// Whether the bot may hold the target, walls aside.
bool is_in_range(const Truth& observer, const Views& views, const Truth& target) {
    return target.space == observer.space &&
           (observer.is_tied_to(target.anchor) || !views.must_not_show(target.anchor_position));
}

/// Walls are tested between two bodies, which is not where other viewpoints or carriers are.
bool is_sight_judged(const Client& client, const Truth& observer, const Views& views,
                     const Truth& target) {
    return client.info().line_of_sight && views.are_known() && views.are_from_body() &&
           target.space == observer.space && target.anchor == target.entity &&
           !observer.is_tied_to(target.anchor);
}

}  // namespace

std::size_t Referee::add(const Client& client) {
    if (spare_.empty()) {
        spare_.push_back(contestants_.size());
        contestants_.emplace_back();
        positions_.push_back(nowhere);
    }
    const std::size_t bot = spare_.back();
    spare_.pop_back();
    contestants_[bot] = {&client, observers_ < max_observers};
    observers_ += contestants_[bot].is_observer ? 1 : 0;
    return bot;
}

void Referee::remove(std::size_t bot, double now) {
    const Contestant gone = std::exchange(contestants_[bot], {});
    observers_ -= gone.is_observer ? 1 : 0;
    positions_[bot] = nowhere;
    spare_.push_back(bot);
    if (by_entity_.erase(gone.truth.entity) != 0) {
        departed_at_[gone.truth.entity] = now + gone.truth.kept_s + patience_s(gone.client->info());
    }
    // A ghost that outlasts this will have been counted.
    if (departed_at_.size() % 256 == 255) {
        std::erase_if(departed_at_, [&](const auto& entry) { return now > entry.second + 10; });
    }
}

void Referee::hear(std::size_t bot, double now) {
    Truth& truth = contestants_[bot].truth;
    const EntityId before = truth.entity;
    truth.update(*contestants_[bot].client, now);
    if (truth.entity != before) {
        by_entity_.erase(before);
        by_entity_[truth.entity] = bot;
    }
    positions_[bot] = truth.entity != 0 ? truth.anchor_position.xy() : nowhere;
}

EntityId Referee::furthest_from(std::size_t bot) const {
    const auto range = [&](const Contestant& other) {
        return other.truth.entity != 0 ? distance(other.truth.position.xy(), positions_[bot]) : -1;
    };
    return std::max_element(
               contestants_.begin(), contestants_.end(),
               [&](const Contestant& a, const Contestant& b) { return range(a) < range(b); })
        ->truth.entity;
}

void Referee::judge(std::size_t bot, double now) {
    Contestant& observer = contestants_[bot];
    const ServerInfo& info = observer.client->info();
    observer.truth.note_prediction(*observer.client);
    // Stepping into sight takes one tick. Nothing else needs looking at on each.
    const Tick phase = observer.client->input_number() + bot;
    const bool is_tenth = phase % std::max(info.tick_rate / 10, 1U) == 0;
    if (!observer.is_observer || !(is_tenth || info.line_of_sight) ||
        observer.truth.is_stale(now) || own_replica(*observer.client) == nullptr) {
        return;
    }
    const Views views(game_, *observer.client, observer.truth);
    if (is_tenth && !game_.npc_kinds.empty()) {
        npcs_.judge({*observer.client, observer.truth, views, observer.npc_cases}, now);
    }
    list_neighbours(observer, views);
    const float required_m = surely_kept_within(sure_places(info));
    for (const Neighbour& each : neighbours_) {
        if (each.bot != nullptr) {
            judge_pair(observer, views, each, each.distance < required_m, now);
        }
    }
    judge_strays(observer, views, now);
    std::erase_if(observer.cases, [&](const auto& entry) { return entry.second.seen_at != now; });
}

void Referee::list_neighbours(const Contestant& observer, const Views& views) {
    const Client& client = *observer.client;
    const Truth& truth = observer.truth;
    // A rider holds its fellow riders wherever its views are.
    const float reach = truth.is_on_foot() ? views.reach() : HUGE_VALF;
    neighbours_.clear();
    for (std::size_t other = 0; other < positions_.size(); ++other) {
        if (distance_squared(positions_[other], truth.position.xy()) < reach * reach &&
            &contestants_[other] != &observer &&
            is_in_range(truth, views, contestants_[other].truth)) {
            neighbours_.push_back({views.distance_to(contestants_[other].truth.anchor_position),
                                   &contestants_[other]});
        }
    }
    // What is not ours is not judged here, but still takes up a place under the cap.
    if (client.entities().size() >= sure_places(client.info())) {
        for (const Replica* entity : client.entities()) {
            if (!by_entity_.contains(entity->id())) {
                const std::optional<Vec3> position = latest_position(client, entity);
                neighbours_.push_back({position ? views.distance_to(*position) : 0, nullptr});
            }
        }
    }
}

/// Of entities that stand at one distance, as on a spawn point, a cap may keep any.
float Referee::surely_kept_within(std::size_t places) {
    constexpr float tie_m = 0.1F;
    if (neighbours_.size() <= places) {
        return HUGE_VALF;
    }
    std::nth_element(neighbours_.begin(), neighbours_.begin() + places, neighbours_.end(),
                     [](Neighbour a, Neighbour b) { return a.distance < b.distance; });
    return neighbours_[places].distance - tie_m;
}

void Referee::judge_strays(Contestant& observer, const Views& views, double now) {
    findings.last_judged = std::max(findings.last_judged, observer.client->newest_tick());
    for (const Replica* entity : observer.client->entities()) {
        if (const auto bot = by_entity_.find(entity->id()); bot != by_entity_.end()) {
            const Contestant& target = contestants_[bot->second];
            if (!is_in_range(observer.truth, views, target.truth)) {
                judge_pair(observer, views,
                           {views.distance_to(target.truth.anchor_position), &target}, false, now);
            }
        } else if (const auto gone = departed_at_.find(entity->id());
                   gone != departed_at_.end() && now > gone->second) {
            Case& pair = observer.cases[entity->id()];
            pair.seen_at = now;
            if (!std::exchange(pair.counted, true)) {
                findings.count(Fault::ghost, *observer.client, entity->id(), HUGE_VALF);
            }
        }
    }
}

void Referee::judge_pair(Contestant& observer, const Views& views, const Neighbour& target,
                         bool required, double now) {
    const Truth& truth = target.bot->truth;
    const Replica* const own = own_replica(*target.bot->client);
    if (own == nullptr || truth.is_stale(now) ||
        (game_.is_judged && !game_.is_judged(*own_replica(*observer.client), *own))) {
        return;
    }
    const Replica* const shown = observer.client->find(truth.entity);
    findings.pairs_with_custom_views += views.are_known() ? 0 : 1;
    if (!views.are_known() && shown == nullptr) {
        return;
    }
    ++findings.pairs_judged;
    if (shown != nullptr && truth.space == observer.truth.space) {
        measure(observer, *target.bot, *shown, now);
    }
    const Fault fault = fault_of(observer, views, *target.bot, shown, required);
    const bool follows_sight = is_sight_judged(*observer.client, observer.truth, views, truth);
    if (fault == Fault::none && !follows_sight) {
        return;
    }
    Case& pair = observer.cases[truth.entity];
    pair.seen_at = now;
    if (follows_sight) {
        follow_sight(observer, views, *target.bot, shown, pair, now);
    }
    // A value that is still changing is never due, so the wait starts again at each change.
    const std::size_t values = fault == Fault::property ? hash_of_progress(*shown, *own) : 0;
    if (fault != pair.fault || values != pair.values) {
        pair.fault = fault;
        pair.values = values;
        pair.fault_since = now;
        pair.counted = pair.excused = false;
    }
    if (fault != Fault::none && !pair.counted) {
        pursue(observer, target, pair, now);
    } else if (fault != Fault::none) {
        findings.last_wrong = std::max(findings.last_wrong, observer.client->newest_tick());
    }
}

void Referee::pursue(const Contestant& observer, const Neighbour& target, Case& pair, double now) {
    const Client& client = *observer.client;
    const Truth& truth = target.bot->truth;
    const double since =
        std::max({pair.fault_since, truth.steady_since, observer.truth.steady_since});
    const double linger_s = pair.fault == Fault::hidden ? client.info().linger_s : 0;
    if (now - since <= patience_s(client.info()) + linger_s) {
        return;
    }
    // Values are compared with the target's own copy, and the budget can delay that too.
    const bool is_delayed =
        client.is_short_of_budget() ||
        (pair.fault == Fault::property && target.bot->client->is_short_of_budget());
    if (pair.fault == Fault::hidden && !has_stayed_hidden(observer, truth)) {
        pair.fault_since = now;
    } else if (is_delayed && pair.fault != Fault::leak) {
        pair.fault_since = now;
        findings.late_for_budget += std::exchange(pair.excused, true) ? 0 : 1;
    } else {
        pair.counted = true;
        findings.count(pair.fault, client, truth.entity, target.distance);
    }
}

Fault Referee::fault_of(const Contestant& observer, const Views& views, const Contestant& target,
                        const Replica* shown, bool required) {
    const Client& client = *observer.client;
    const Truth& truth = target.truth;
    if (shown == nullptr) {
        const bool is_due = observer.truth.is_tied_to(truth.anchor) ||
                            (required && views.must_show(truth.anchor_position));
        return is_due ? Fault::missing : Fault::none;
    }
    if (views.are_known() ? !is_in_range(observer.truth, views, truth)
                          : truth.space != observer.truth.space) {
        return Fault::ghost;
    }
    if (has_private_value(*shown)) {
        return Fault::leak;
    }
    if (is_sight_judged(client, observer.truth, views, truth) &&
        is_hidden_from_all_near(observer, observer.truth.position, truth.position, 24)) {
        return Fault::hidden;
    }
    return has_wrong_value(client, *shown, *own_replica(*target.client)) ? Fault::property
                                                                         : Fault::none;
}

bool Referee::is_hidden_from_all_near(const Contestant& observer, Vec3 from, Vec3 to, int rays) {
    const Client& client = *observer.client;
    const float margin_m =
        ghost_margin_m(client.info(), game_.rules.top_speed) + 2 * observer.truth.eyes.spread;
    const Vec3 eye = observer.truth.eye_above(from);
    const Walls& walls = client.walls();
    const SpaceId space = observer.truth.space;
    const auto blocks = [&](Vec2 start, Vec2 end) {
        if (!client.info().has_height) {
            return walls.blocks(start, end, space);
        }
        // The server errs toward sending, unless one wall covers every height that the line may
        // have.
        const float low = std::min(eye.z, to.z) - margin_m;
        const float high = std::max(eye.z, to.z + stature_of(client.info())) + margin_m;
        const auto met =
            walls.cast3({{start, high}, {end - start, 0}, distance(start, end)}, space);
        return met && walls.find(met->wall)->base <= low;
    };
    const auto near = [&](Vec2 centre) {
        return centre + random_.direction() * (margin_m * std::sqrt(random_.between(0, 1)));
    };
    bool blocked = blocks(from.xy(), to.xy());
    for (int ray = 0; blocked && ray < rays; ++ray) {
        blocked = blocks(near(from.xy()), near(to.xy()));
    }
    return blocked;
}

/// A few rays miss a narrow slit, so each quarter of a second gets a closer look.
bool Referee::has_stayed_hidden(const Contestant& observer, const Truth& target) {
    constexpr int rays = 20'000;
    const auto latest = static_cast<Moment>(std::min(observer.truth.tick, target.tick));
    const ServerInfo& info = observer.client->info();
    const auto quarters = static_cast<int>(std::ceil(4 * (patience_s(info) + info.linger_s)));
    for (int quarter = quarters - 1; quarter > 0; --quarter) {
        const Moment moment = std::max(latest - quarter / 4.0 * info.tick_rate, 0.0);
        const std::optional<Vec3> from = observer.truth.at(moment, 4);
        const std::optional<Vec3> to = target.at(moment, 4);
        if (from && to && !is_hidden_from_all_near(observer, *from, *to, rays)) {
            return false;
        }
    }
    return is_hidden_from_all_near(observer, observer.truth.position, target.position, rays);
}

void Referee::measure(const Contestant& observer, const Contestant& target, const Replica& shown,
                      double now) {
    const Client& client = *observer.client;
    const std::optional<Figure> drawn = shown.figure_at(client.moment());
    const std::optional<Vec3> actual = target.truth.at(client.moment());
    if (drawn && actual) {
        findings.position_error_m.add(distance(drawn->position, *actual));
    }
    const Tick silent_ticks =
        client.newest_tick() - std::min(shown.updated_at(), client.newest_tick());
    const double silence_s = std::min(static_cast<double>(silent_ticks) / client.info().tick_rate,
                                      now - target.truth.moving_since);
    findings.longest_silence_s = std::max(findings.longest_silence_s, silence_s);
}

void Referee::follow_sight(const Contestant& observer, const Views& views, const Contestant& target,
                           const Replica* shown, Case& pair, double now) {
    const Client& client = *observer.client;
    if (!views.contain(target.truth.position)) {
        pair.in_range_since = HUGE_VAL;
        pair.in_sight.reset();
        return;
    }
    ++findings.pairs_in_range;
    findings.withheld += shown == nullptr ? 1 : 0;
    pair.in_range_since = std::min(pair.in_range_since, now);
    // This is what the screen has: the observer where it is predicted, and the other in the past.
    const std::optional<Vec3> position = target.truth.at(client.moment(), 4);
    if (!position) {
        return;
    }
    const bool in_sight =
        !is_blocked(client, observer.truth.eye_above(client.predicted().figure().position),
                    target.truth.eye_above(*position), observer.truth.space);
    const double since =
        std::max({pair.in_range_since, observer.truth.steady_since, target.truth.steady_since});
    if (in_sight && pair.in_sight == false && now - since >= patience_s(client.info())) {
        ++findings.came_into_sight;
        findings.already_held += shown != nullptr && shown->pose_at(client.moment()) ? 1 : 0;
    }
    pair.in_sight = in_sight;
}

}  // namespace ambit::sim
