#include "client_sim/bots/referee/npc_judge.hpp"

#include <utility>

namespace ambit::sim {
namespace {

/// A sighting outlasts the time for which a bot that changes space is no witness.
constexpr double remembered_s = 10;

/// Whether all that the bot holds should be in the space that it takes itself to be in.
bool is_witness(const Client& client, const Truth& truth, double now) {
    return truth.tick == client.newest_tick() && !client.is_short_of_budget() &&
           now - truth.steady_since > patience_s(client.info());
}

}  // namespace

void NpcJudge::judge(const Observer& observer, double now) {
    const Client& client = observer.client;
    for (const Replica* entity : client.entities()) {
        if (entity->id() != observer.truth.entity && is_judged(*entity)) {
            judge_held(observer, *entity, now);
        }
    }
    // Near its cap, a bot may rightly lack any of the furthest.
    if (observer.views.are_known() && client.entities().size() < sure_places(client.info())) {
        find_missing(observer, now);
    }
    std::erase_if(observer.cases, [&](const auto& entry) { return entry.second.seen_at != now; });
    if (now - swept_at_ > remembered_s) {
        std::erase_if(sightings_,
                      [&](const auto& entry) { return entry.second.held_at < swept_at_; });
        swept_at_ = now;
    }
}

bool NpcJudge::is_judged(const Replica& entity) const {
    const std::vector<std::string>& kinds = game_.npc_kinds;
    return !entity.carrier() &&
           std::find(kinds.begin(), kinds.end(), entity.kind().name) != kinds.end();
}

void NpcJudge::judge_held(const Observer& observer, const Replica& entity, double now) {
    const std::optional<Vec3> position = latest_position(observer.client, &entity);
    if (!position) {
        return;
    }
    ++findings_.npc_pairs_judged;
    const SpaceId space = observer.truth.space;
    const auto known = sightings_.find(entity.id());
    // An entity that changes space gets a new keyframe, so without one it is where it was seen.
    const bool is_news = known == sightings_.end() || entity.updated_at() > known->second.keyframe;
    const bool is_elsewhere = !is_news && known->second.space != space;
    const bool is_current = is_news || entity.updated_at() == known->second.keyframe;
    if (is_current && !is_elsewhere && is_witness(observer.client, observer.truth, now)) {
        sightings_[entity.id()] = {*position, space, entity.updated_at(), now, now};
    } else if (known != sightings_.end()) {
        known->second.held_at = now;
    }
    const bool is_out_of_view = observer.views.are_known() &&
                                observer.views.must_not_show(*position) &&
                                !observer.truth.is_tied_to(entity.id());
    if (is_elsewhere || is_out_of_view) {
        pursue(observer, Fault::ghost, entity.id(), *position, now);
    }
}

void NpcJudge::find_missing(const Observer& observer, double now) {
    // A witness whose link fails counts for half the patience, and this must not use up the rest.
    const double fresh_since = now - patience_s(observer.client.info()) / 4;
    const float reach = observer.views.reach();
    for (const auto& [entity, seen] : sightings_) {
        if (seen.space == observer.truth.space && seen.confirmed_at >= fresh_since &&
            distance_squared(seen.position.xy(), observer.truth.position.xy()) <= reach * reach &&
            observer.client.find(entity) == nullptr && observer.views.must_show(seen.position)) {
            pursue(observer, Fault::missing, entity, seen.position, now);
        }
    }
}

void NpcJudge::pursue(const Observer& observer, Fault fault, EntityId entity, Vec3 position,
                      double now) {
    Case& pair = observer.cases[entity];
    if (pair.fault != fault) {
        pair = {.fault = fault, .since = now};
    }
    pair.seen_at = now;
    const double since = std::max(pair.since, observer.truth.steady_since);
    if (pair.counted || now - since <= patience_s(observer.client.info())) {
        return;
    }
    if (observer.client.is_short_of_budget()) {
        pair.since = now;
        findings_.late_for_budget += std::exchange(pair.excused, true) ? 0 : 1;
    } else {
        pair.counted = true;
        findings_.count(fault, observer.client, entity, observer.views.distance_to(position));
    }
}

}  // namespace ambit::sim
