#include "client_sim/bots/arena_bot.hpp"

#include <utility>

namespace ambit::sim {

using arena::Controls;
using arena::Weapon;

namespace {

constexpr float half_turn = 3.14159265F;
constexpr float crowd_radius = 20;

bool is_living_body(const Replica& entity) {
    return !entity.kind().hitboxes.empty() && entity.get("health").number > 0;
}

float constant(const Client& client, std::string_view name) {
    const auto found = client.info().constants.find(name);
    return found != client.info().constants.end() ? static_cast<float>(found->second) : 0;
}

}  // namespace

ArenaBot::ArenaBot(const BotGroup& group, GroupTally& tally, HitTally& hits, std::uint64_t seed)
    : group_(group),
      tally_(tally),
      hits_(hits),
      random_(seed),
      heading_(random_.angle()),
      aim_(heading_),
      shot_progress_(random_.between(0, 1)) {}

Blob ArenaBot::input(Client& client) {
    if (client.own() == nullptr) {
        return latest_input_.emplace(Blob::of(Controls{}));
    }
    note_distance(client);
    const float seconds = client.surroundings().tick_seconds;
    Controls controls{walk(client, seconds)};
    controls.aim = aim_ = group_.gait == Gait::strafe ? aim_ : heading_;
    shot_progress_ += group_.shots_per_second / client.info().tick_rate;
    if (shot_progress_ >= 1 - 1e-9 && group_.weapon != Weapon::none) {
        shot_progress_ = std::fmod(std::max(shot_progress_ - 1, 0.0), 1.0);
        shoot(client, controls);
    }
    if (group_.cheat == Cheat::long_stride) {
        controls.move = controls.move * 10;
    } else if (group_.cheat == Cheat::nan && client.input_number() % 2 == 0) {
        controls.move.x = controls.aim = std::nanf("");
    }
    return latest_input_.emplace(Blob::of(controls));
}

Vec2 ArenaBot::walk(const Client& client, float seconds) {
    if (group_.gait == Gait::stand) {
        return {};
    }
    until_turn_s_ -= seconds;
    if (until_turn_s_ <= 0 && group_.gait == Gait::strafe) {
        until_turn_s_ = random_.between(0.3F, 1);
        heading_ += half_turn;
    } else if (until_turn_s_ <= 0) {
        until_turn_s_ = random_.between(0.5F, 2);
        turn_rate_ = random_.between(-half_turn / 2, half_turn / 2);
    }
    heading_ = turn_between(0, heading_ + turn_rate_ * seconds);
    const Vec2 to_centre = client.info().bounds.centre() - client.predicted().position;
    if (group_.gait == Gait::crowd && length(to_centre) > crowd_radius - 0.5F &&
        dot(normalised(to_centre), direction_of(heading_)) <
            (length(to_centre) > crowd_radius ? 0.95F : 0)) {
        heading_ = angle_of(to_centre) +
                   (length(to_centre) > crowd_radius ? 0 : random_.between(-1.2F, 1.2F));
    }
    steer_clear(client);
    return direction_of(heading_);
}

void ArenaBot::steer_clear(const Client& client) {
    const Surroundings around = client.surroundings();
    const Vec2 position = client.predicted().position;
    Vec2 direction = direction_of(heading_);
    const Vec2 ahead = position + direction * (arena::top_speed * around.tick_seconds);
    const Vec2 inside = around.bounds.clamp(ahead);
    const auto wall =
        around.walls.cast({position, direction, 1, 0.9F * arena::body_radius}, around.space);
    if (wall && dot(direction, wall->normal) < 0) {
        heading_ = angle_of(direction - wall->normal * (2 * dot(direction, wall->normal)));
    } else if (inside != ahead) {
        heading_ = angle_of({inside.x != ahead.x ? -direction.x : direction.x,
                             inside.y != ahead.y ? -direction.y : direction.y});
    }
}

void ArenaBot::shoot(const Client& client, Controls& controls) {
    if (client.predicted().state.as<arena::Dead>()) {
        return;
    }
    const Vec2 muzzle = client.predict(Blob::of(controls)).position;
    const SpaceId space = client.own()->space;
    const float range =
        constant(client, group_.weapon == Weapon::melee ? "melee.range" : "rifle.range");
    client.draw(bodies_);
    std::erase_if(bodies_, [&](const Drawn& body) {
        return body.entity->id() == client.own()->entity ||
               distance(body.pose.position, muzzle) > range + 1 || !is_living_body(*body.entity);
    });
    Ray ray{muzzle, direction_of(controls.aim), range};
    if (group_.aims) {
        const std::size_t start = bodies_.empty() ? 0 : random_.below(bodies_.size());
        std::rotate(bodies_.begin(), bodies_.begin() + start, bodies_.end());
        const auto target = std::find_if(bodies_.begin(), bodies_.end(), [&](const Drawn& body) {
            return !client.walls().blocks(muzzle, body.pose.position, space);
        });
        if (target == bodies_.end()) {
            return;
        }
        const Vec2 offset = target->pose.position - muzzle;
        const Vec2 crosshair =
            target->pose.position + normalised({-offset.y, offset.x}) * random_.between(-1, 1);
        controls.aim = aim_ = client.aim_at(crosshair, Blob::of(controls));
        // A person sees the crosshair and not the heading, so a wrong heading must show as a miss.
        ray.direction = normalised(crosshair - muzzle);
    }
    controls.fire = group_.weapon;
    if (group_.weapon == Weapon::rifle && group_.cheat == Cheat::none) {
        if (const auto wall = client.walls().cast(ray, space)) {
            ray.length = wall->distance;
        }
        if (pending_.size() == max_pending) {
            pending_.erase(pending_.begin());
        }
        pending_.push_back({client.input_number(), judge_on_screen(ray, bodies_)});
    }
}

void ArenaBot::on_event(Client& client, const Event& event) {
    const auto verdict =
        event.type == arena::Verdict::type ? from_bytes<arena::Verdict>(event.data) : std::nullopt;
    // A rocket's second verdict is for an input that has been counted.
    if (!verdict || verdict->input <= last_judged_input_) {
        return;
    }
    last_judged_input_ = verdict->input;
    if (verdict->outcome == arena::Verdict::Outcome::refused) {
        ++tally_.shots_refused;
    } else {
        ++tally_.shots_fired;
        tally_.rewind_ms += verdict->rewind_ms;
        tally_.longest_rewind_ms = std::max<double>(tally_.longest_rewind_ms, verdict->rewind_ms);
        tally_.round_trip_ms += 1000 * client.round_trip_s();
    }
    // Verdicts come in order, so an earlier shot that has none was lost with its input.
    std::erase_if(pending_, [&](const PendingShot& shot) {
        if (shot.input <= verdict->input) {
            hits_.add(shot.screen, shot.input == verdict->input ? *verdict : arena::Verdict{});
        }
        return shot.input <= verdict->input;
    });
}

void ArenaBot::note_distance(const Client& client) {
    const OwnState& own = *client.own();
    if (last_own_ && last_own_->jumps == own.jumps && !own.motion.state.as<arena::Dead>()) {
        tally_.metres += distance(own.motion.position, last_own_->motion.position);
        tally_.seconds += static_cast<double>(own.tick - last_own_->tick) / client.info().tick_rate;
    }
    last_own_ = own;
}

}  // namespace ambit::sim
