#include "client_sim/bots/referee/truth.hpp"

#include <bit>
#include <utility>

namespace ambit::sim {
namespace {

/// The entity itself, if it does not ride or the client does not hold it.
EntityId lowest_carrier(const Client& client, EntityId entity) {
    // Riders are stacked no deeper, but news of different ages could make a ring of them.
    constexpr int max_depth = 16;
    for (int depth = 0; depth < max_depth; ++depth) {
        const Replica* const replica = client.find(entity);
        if (replica == nullptr || !replica->carrier()) {
            break;
        }
        entity = *replica->carrier();
    }
    return entity;
}

}  // namespace

double patience_s(const ServerInfo& info) {
    return std::max(1.0, 4.0 * info.snapshot_ticks() / info.tick_rate);
}

std::size_t sure_places(const ServerInfo& info) {
    return std::size_t{info.max_visible} * 7 / 10;
}

std::optional<Vec3> latest_position(const Client& client, const Replica* entity) {
    const auto latest = static_cast<Moment>(client.newest_tick());
    const auto figure = entity != nullptr ? entity->figure_at(latest) : std::nullopt;
    return figure ? std::optional(figure->position) : std::nullopt;
}

bool is_blocked(const Client& client, Vec3 from, Vec3 to, SpaceId space) {
    return client.info().has_height ? client.walls().blocks3(from, to, space)
                                    : client.walls().blocks(from.xy(), to.xy(), space);
}

float stature_of(const ServerInfo& info) {
    return info.has_height && !info.kinds.empty()
               ? std::ranges::max_element(info.kinds, {}, &Kind::height)->height
               : 0;
}

void Truth::update(const Client& client, double now) {
    const OwnState* own = client.own();
    if (own == nullptr || own->tick == tick) {
        return;
    }
    const ServerInfo& info = client.info();
    if (samples_.empty()) {
        // Room to look back over a fault, and for the predictions that run ahead.
        const double seconds = 2 * patience_s(info) + (info.line_of_sight ? info.linger_s : 0);
        samples_.resize(std::bit_ceil(static_cast<std::size_t>(seconds * info.tick_rate) + 1));
        snapshot_ticks_ = info.snapshot_ticks();
        kept_s = info.timeout_s + info.grace_s;
    }
    add_sample(*own);
    if (own->entity != entity || own->jumps != jumps || own->space != space || is_stale(now)) {
        steady_since = now;
        moving_since = HUGE_VAL;
    }
    position = own->motion.figure().position;
    const Vec3 local = own->carrier ? Vec3{own->local.position, own->local_z} : position;
    moving_since =
        std::exchange(local_position_, local) != local ? std::min(moving_since, now) : HUGE_VAL;
    entity = own->entity;
    jumps = own->jumps;
    space = own->space;
    tick = own->tick;
    if (const Replica* const body = info.has_height ? client.find(entity) : nullptr) {
        eye_height = body->kind().eye_of({.posture = own->motion.posture}).z;
        eyes = rules::eye_span_of(body->kind());
    }
    find_anchors(client, *own);
    stale_at_ = now + patience_s(info) / 2;
}

void Truth::find_anchors(const Client& client, const OwnState& own) {
    vehicle_anchor_ =
        own.vehicle ? std::optional(lowest_carrier(client, *own.vehicle)) : std::nullopt;
    anchor = own.entity;
    anchor_position = position;
    if (own.carrier) {
        anchor = lowest_carrier(client, *own.carrier);
        const Pose turned{{}, own.motion.heading - own.local.heading};
        anchor_position = position - Vec3{to_world(turned, own.local).position, own.local_z};
        if (anchor != *own.carrier) {
            anchor_position =
                latest_position(client, client.find(anchor)).value_or(anchor_position);
        }
    }
}

void Truth::note_prediction(const Client& client) {
    const Tick number = client.input_number();
    // What a rider or a driver predicts is not its body's place in the world.
    if (snapshot_ticks_ > 1 && number > tick && is_on_foot()) {
        samples_[number % samples_.size()] = {number, client.predicted().figure().position, jumps};
    }
}

/// A straight line between two snapshots would cut corners, and charge that to the observers. If
/// the bot predicted both exactly, then its predictions are the path between them.
void Truth::add_sample(const OwnState& own) {
    Sample& latest = samples_[own.tick % samples_.size()];
    const bool is_as_predicted =
        latest.tick == own.tick && latest.position == own.motion.figure().position;
    if (is_as_predicted && was_as_predicted_ && own.tick - tick <= snapshot_ticks_) {
        for (Tick between = tick + 1; between < own.tick; ++between) {
            Sample& sample = samples_[between % samples_.size()];
            sample.is_known = sample.is_known || sample.tick == between;
        }
    }
    was_as_predicted_ = is_as_predicted;
    latest = {own.tick, own.motion.figure().position, own.jumps, true};
}

std::optional<Vec3> Truth::at(Moment moment, Tick max_snapshots) const {
    Tick before = static_cast<Tick>(moment);
    Tick after = before + 1;
    while (!samples_.empty() && after - before <= max_snapshots * snapshot_ticks_) {
        const Sample& from = samples_[before % samples_.size()];
        const Sample& to = samples_[after % samples_.size()];
        if (from.tick != before || !from.is_known) {
            --before;
        } else if (to.tick != after || !to.is_known) {
            ++after;
        } else if (from.jumps != to.jumps) {
            break;
        } else {
            const double share =
                (moment - static_cast<Moment>(before)) / static_cast<double>(after - before);
            return lerp(from.position, to.position, static_cast<float>(share));
        }
    }
    return std::nullopt;
}

}  // namespace ambit::sim
