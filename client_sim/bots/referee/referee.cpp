#include "client_sim/bots/referee/referee.hpp"

#include <fmt/format.h>

#include <utility>

namespace ambit::sim {
namespace {

/// A fault counts once it is this far past a radius.
constexpr float slack_m = 1;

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

std::size_t hash_of(std::span<const Value> values) {
    std::size_t hash = 0;
    for (const Value& value : values) {
        hash =
            hash * 31 + std::hash<double>()(value.number) + std::hash<std::string>()(value.bytes);
    }
    return hash;
}

bool has_private_value(const Replica& shown) {
    const std::vector<Property>& properties = shown.kind().properties;
    for (std::size_t index = 0; index < properties.size(); ++index) {
        if (properties[index].audience < Audience::group && shown.values()[index] != Value()) {
            return true;
        }
    }
    return false;
}

/// `own` is the entity as its owner has it.
bool has_wrong_value(const Replica& shown, const Replica& own) {
    const std::vector<Property>& properties = shown.kind().properties;
    for (std::size_t index = 0; index < properties.size() && index < own.values().size(); ++index) {
        const Value& value = shown.values()[index];
        const bool may_be_blank = properties[index].audience != Audience::everyone;
        if (value != own.values()[index] && !(may_be_blank && value == Value())) {
            return true;
        }
    }
    return false;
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
    positions_[bot] = truth.entity != 0 ? truth.position : nowhere;
}

EntityId Referee::furthest_from(std::size_t bot) const {
    const auto range = [&](const Contestant& other) {
        return other.truth.entity != 0 ? distance(other.truth.position, positions_[bot]) : -1;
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
    const Tick every = info.line_of_sight ? 1 : std::max(info.tick_rate / 10, 1U);
    if (!observer.is_observer || (observer.client->input_number() + bot) % every != 0 ||
        observer.truth.is_stale(now) || own_replica(*observer.client) == nullptr) {
        return;
    }
    list_neighbours(observer);
    // Under a cap, only the nearest seven tenths of it must be there.
    const std::size_t required =
        std::min<std::size_t>(neighbours_.size(), std::size_t{info.max_visible} * 7 / 10);
    std::nth_element(neighbours_.begin(), neighbours_.begin() + required, neighbours_.end(),
                     [](Neighbour a, Neighbour b) { return a.distance < b.distance; });
    for (std::size_t rank = 0; rank < neighbours_.size(); ++rank) {
        if (neighbours_[rank].bot != nullptr) {
            judge_pair(observer, neighbours_[rank], rank < required, now);
        }
    }
    judge_strays(observer, now);
    std::erase_if(observer.cases, [&](const auto& entry) { return entry.second.seen_at != now; });
}

void Referee::list_neighbours(const Contestant& observer) {
    const Client& client = *observer.client;
    const Vec2 centre = observer.truth.position;
    const float reach = client.info().radii.leave + slack_m;
    neighbours_.clear();
    for (std::size_t other = 0; other < positions_.size(); ++other) {
        if (distance_squared(positions_[other], centre) <= reach * reach &&
            &contestants_[other] != &observer) {
            neighbours_.push_back({distance(positions_[other], centre), &contestants_[other]});
        }
    }
    // What is not ours goes unjudged, but still takes up a place under the cap.
    if (client.entities().size() * 10 >= std::size_t{client.info().max_visible} * 7) {
        for (const Replica* entity : client.entities()) {
            if (!by_entity_.contains(entity->id())) {
                const auto pose = entity->pose_at(static_cast<Moment>(client.newest_tick()));
                neighbours_.push_back({pose ? distance(pose->position, centre) : 0, nullptr});
            }
        }
    }
}

void Referee::judge_strays(Contestant& observer, double now) {
    const float reach = observer.client->info().radii.leave + slack_m;
    for (const Replica* entity : observer.client->entities()) {
        if (const auto bot = by_entity_.find(entity->id()); bot != by_entity_.end()) {
            const float squared =
                distance_squared(positions_[bot->second], observer.truth.position);
            if (squared > reach * reach) {
                judge_pair(observer,
                           {std::nextafter(std::max(std::sqrt(squared), reach), HUGE_VALF),
                            &contestants_[bot->second]},
                           false, now);
            }
        } else if (const auto gone = departed_at_.find(entity->id());
                   gone != departed_at_.end() && now > gone->second) {
            Case& pair = observer.cases[entity->id()];
            pair.seen_at = now;
            if (!std::exchange(pair.counted, true)) {
                count(Fault::ghost, observer, entity->id(), HUGE_VALF);
            }
        }
    }
}

void Referee::judge_pair(Contestant& observer, const Neighbour& target, bool required, double now) {
    const Truth& truth = target.bot->truth;
    const Replica* const own = own_replica(*target.bot->client);
    if (own == nullptr || truth.is_stale(now) ||
        (game_.is_judged && !game_.is_judged(*own_replica(*observer.client), *own))) {
        return;
    }
    const Replica* const shown = observer.client->find(truth.entity);
    const bool knows_view = !observer.client->has_custom_views();
    findings.pairs_with_custom_views += knows_view ? 0 : 1;
    if (!knows_view && shown == nullptr) {
        return;
    }
    ++findings.pairs_judged;
    if (shown != nullptr) {
        measure(observer, *target.bot, *shown, now);
    }
    const Fault fault = fault_of(observer, target, shown, required);
    const bool follows_sight = knows_view && observer.client->info().line_of_sight;
    if (fault == Fault::none && !follows_sight) {
        return;
    }
    Case& pair = observer.cases[truth.entity];
    pair.seen_at = now;
    if (follows_sight) {
        follow_sight(observer, target, shown, pair, now);
    }
    // A value that is still changing is never due, so the wait starts again at each change.
    const std::size_t values = fault == Fault::property ? hash_of(own->values()) : 0;
    if (fault != pair.fault || values != pair.values) {
        pair.fault = fault;
        pair.values = values;
        pair.fault_since = now;
        pair.counted = pair.excused = false;
    }
    if (fault != Fault::none && !pair.counted) {
        pursue(observer, target, pair, now);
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
        count(pair.fault, observer, truth.entity, target.distance);
    }
}

Referee::Fault Referee::fault_of(const Contestant& observer, const Neighbour& target,
                                 const Replica* shown, bool required) {
    const Client& client = *observer.client;
    const ServerInfo& info = client.info();
    const Truth& truth = target.bot->truth;
    const bool same_space = truth.space == observer.truth.space;
    if (shown == nullptr) {
        const bool due =
            required && same_space && target.distance <= info.radii.enter - slack_m &&
            !(info.line_of_sight &&
              client.walls().blocks(observer.truth.position, truth.position, truth.space));
        return due ? Fault::missing : Fault::none;
    }
    const bool knows_view = !client.has_custom_views();
    if (!same_space || (knows_view && target.distance > info.radii.leave + slack_m)) {
        return Fault::ghost;
    }
    if (has_private_value(*shown)) {
        return Fault::leak;
    }
    if (knows_view && info.line_of_sight &&
        is_hidden_from_all_near(observer, observer.truth.position, truth.position, 24)) {
        return Fault::hidden;
    }
    return has_wrong_value(*shown, *own_replica(*target.bot->client)) ? Fault::property
                                                                      : Fault::none;
}

bool Referee::is_hidden_from_all_near(const Contestant& observer, Vec2 from, Vec2 to, int rays) {
    const float margin_m = ghost_margin_m(observer.client->info(), game_.rules.top_speed);
    const auto near = [&](Vec2 centre) {
        return centre + random_.direction() * (margin_m * std::sqrt(random_.between(0, 1)));
    };
    const Walls& walls = observer.client->walls();
    bool blocked = walls.blocks(from, to, observer.truth.space);
    for (int ray = 0; blocked && ray < rays; ++ray) {
        blocked = walls.blocks(near(from), near(to), observer.truth.space);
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
        const std::optional<Vec2> from = observer.truth.at(moment, 4);
        const std::optional<Vec2> to = target.at(moment, 4);
        if (from && to && !is_hidden_from_all_near(observer, *from, *to, rays)) {
            return false;
        }
    }
    return is_hidden_from_all_near(observer, observer.truth.position, target.position, rays);
}

void Referee::measure(const Contestant& observer, const Contestant& target, const Replica& shown,
                      double now) {
    const Client& client = *observer.client;
    const std::optional<Pose> drawn = shown.pose_at(client.moment());
    const std::optional<Vec2> actual = target.truth.at(client.moment());
    if (drawn && actual) {
        findings.position_error_m.add(distance(drawn->position, *actual));
    }
    const Tick silent_ticks =
        client.newest_tick() - std::min(shown.updated_at(), client.newest_tick());
    const double silence_s = std::min(static_cast<double>(silent_ticks) / client.info().tick_rate,
                                      now - target.truth.moving_since);
    findings.longest_silence_s = std::max(findings.longest_silence_s, silence_s);
}

void Referee::follow_sight(const Contestant& observer, const Neighbour& target,
                           const Replica* shown, Case& pair, double now) {
    const Client& client = *observer.client;
    if (target.distance > client.info().radii.enter) {
        pair.in_range_since = HUGE_VAL;
        pair.in_sight.reset();
        return;
    }
    ++findings.pairs_in_range;
    findings.withheld += shown == nullptr ? 1 : 0;
    pair.in_range_since = std::min(pair.in_range_since, now);
    // This is what the screen has: the observer where it is predicted, and the other in the past.
    const std::optional<Vec2> position = target.bot->truth.at(client.moment(), 4);
    if (!position) {
        return;
    }
    const bool in_sight =
        !client.walls().blocks(client.predicted().position, *position, observer.truth.space);
    const double since = std::max(
        {pair.in_range_since, observer.truth.steady_since, target.bot->truth.steady_since});
    if (in_sight && pair.in_sight == false && now - since >= patience_s(client.info())) {
        ++findings.came_into_sight;
        findings.already_held += shown != nullptr && shown->pose_at(client.moment()) ? 1 : 0;
    }
    pair.in_sight = in_sight;
}

void Referee::count(Fault fault, const Contestant& observer, EntityId target, float distance) {
    const char* what = "has a wrong property of";
    if (fault == Fault::ghost || fault == Fault::hidden) {
        ++findings.ghosts;
        what = "is still shown";
    } else if (fault == Fault::missing) {
        ++findings.missing;
        what = "is not shown";
    } else {
        ++findings.wrong_properties;
    }
    if (findings.examples.size() < 5) {
        findings.examples.push_back(fmt::format(
            "tick {}: observer {} {} entity {}, {}", observer.client->newest_tick(),
            observer.client->info().observer, what, target,
            std::isinf(distance) ? "which has left" : fmt::format("{:.1f} m away", distance)));
    }
}

}  // namespace ambit::sim
