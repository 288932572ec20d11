#include "client_sim/bots/arena_bot.hpp"

#include "client_sim/bots/referee/truth.hpp"

#include <utility>

namespace ambit::sim {

using arena::Controls;
using arena::Controls3;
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

Blob input_of(const Client& client, const Controls3& controls) {
    return client.info().has_height ? Blob::of(controls) : Blob::of(controls.flat);
}

/// How far the line gets before it meets a wall.
float reach_of(const Client& client, const Ray3& ray) {
    const auto reach = [&](const auto& wall) { return wall ? wall->distance : ray.length; };
    const Walls& walls = client.walls();
    const SpaceId space = client.own()->space;
    return client.info().has_height
               ? reach(walls.cast3(ray, space))
               : reach(walls.cast({ray.origin.xy(), ray.direction.xy(), ray.length}, space));
}

}  // namespace

ArenaBot::ArenaBot(const BotGroup& group, GroupTally& tally, HitTally& hits, std::uint64_t seed,
                   Scoreboard* board)
    : group_(group),
      tally_(tally),
      hits_(hits),
      board_(board),
      random_(seed),
      heading_(random_.angle()),
      aim_(heading_),
      shot_progress_(random_.between(0, 1)) {}

ArenaBot::~ArenaBot() {
    if (board_ != nullptr && last_own_) {
        board_->nodes.erase(last_own_->entity);
    }
}

Blob ArenaBot::input(Client& client) {
    if (client.own() == nullptr) {
        return latest_input_.emplace(Blob::of(Controls{}));
    }
    update_board(client);
    note_distance(client);
    const float seconds = client.surroundings().tick_seconds;
    Controls3 controls{{walk(client, seconds)}, pitch_};
    Controls& flat = controls.flat;
    const bool climbs = group_.gait == Gait::climb && client.info().has_height;
    controls.buttons = climbs ? climber_.buttons(client, random_) : 0;
    flat.aim = aim_ = group_.gait == Gait::strafe || (climbs && group_.aims) ? aim_ : heading_;
    shot_progress_ += group_.shots_per_second / client.info().tick_rate;
    if (shot_progress_ >= 1 - 1e-9 && group_.weapon != Weapon::none) {
        shot_progress_ = std::fmod(std::max(shot_progress_ - 1, 0.0), 1.0);
        shoot(client, controls);
    }
    if (group_.cheat == Cheat::long_stride) {
        flat.move = flat.move * 10;
    } else if (group_.cheat == Cheat::nan && client.input_number() % 2 == 0) {
        flat.move.x = flat.aim = std::nanf("");
    }
    return latest_input_.emplace(input_of(client, controls));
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
    if (!client.info().has_height) {
        steer_clear(client);
        return direction_of(heading_);
    }
    if (group_.gait == Gait::climb) {
        heading_ = climber_.heading_up(client, random_).value_or(heading_);
    }
    turn_if_blocked(client);
    return direction_of(heading_);
}

/// With height, a wall ahead may be a stair, so the bot tries the step and sees how far it gets.
void ArenaBot::turn_if_blocked(const Client& client) {
    const Motion& body = client.predicted();
    const Motion next = client.predict(Blob::of(Controls{direction_of(heading_)}));
    const float full_step = arena::top_speed * client.surroundings().tick_seconds;
    if (distance(next.position, body.position) < 0.4F * full_step &&
        !body.state.as<arena::Dead>()) {
        heading_ += random_.between(half_turn / 2, 3 * half_turn / 2);
        climber_.give_up(random_);
    }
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

std::optional<Vec3> ArenaBot::choose_crosshair(const Client& client, Vec3 muzzle) {
    const std::size_t start = bodies_.empty() ? 0 : random_.below(bodies_.size());
    std::rotate(bodies_.begin(), bodies_.begin() + start, bodies_.end());
    for (const auto& [entity, figure] : bodies_) {
        const Kind& kind = entity->kind();
        const std::span<const Hitbox3> hitboxes = kind.hitboxes_of(figure);
        const Vec3 centre = hitboxes.empty()
                                ? figure.position
                                : kind.pose_of(figure)
                                      .to_world(hitboxes[random_.below(hitboxes.size())].pose)
                                      .position;
        if (is_blocked(client, muzzle, centre, client.own()->space)) {
            continue;
        }
        const Vec3 line = centre - muzzle;
        const Vec3 aside{normalised(Vec2{-line.y, line.x}), 0};
        if (hitboxes.empty()) {
            return centre + aside * random_.between(-1, 1);
        }
        const Vec3 across = centre + aside * random_.between(-0.5F, 0.5F);
        return across + cross(normalised(line), aside) * random_.between(-0.25F, 0.25F);
    }
    return std::nullopt;
}

void ArenaBot::shoot(const Client& client, Controls3& controls) {
    if (client.predicted().state.as<arena::Dead>() || (board_ != nullptr && board_->holds_fire)) {
        return;
    }
    const Blob input = input_of(client, controls);
    const Vec3 muzzle = client.predict_eye(input);
    const float range =
        constant(client, group_.weapon == Weapon::melee ? "melee.range" : "rifle.range");
    const float body_reach = client.info().has_height ? 2.5F : 1;
    client.draw3(bodies_);
    std::erase_if(bodies_, [&](const Drawn3& body) {
        return body.entity->id() == client.own()->entity ||
               distance(body.figure.position, muzzle) > range + body_reach ||
               !is_living_body(*body.entity);
    });
    Ray3 ray{muzzle, Vec3::towards(controls.flat.aim, controls.pitch), range};
    if (group_.aims) {
        const std::optional<Vec3> crosshair = choose_crosshair(client, muzzle);
        if (!crosshair) {
            return;
        }
        const Angles aim = client.aim_at3(*crosshair, input);
        controls.flat.aim = aim_ = aim.heading;
        controls.pitch = pitch_ = aim.pitch;
        // A person sees the crosshair and not the heading, so a wrong heading must show as a miss.
        ray.direction = normalised(*crosshair - muzzle);
    }
    controls.flat.fire = group_.weapon;
    if (group_.weapon == Weapon::rifle && group_.cheat == Cheat::none) {
        ray.length = reach_of(client, ray);
        if (pending_.size() == max_pending) {
            pending_.erase(pending_.begin());
        }
        const ShotOnScreen screen = judge_on_screen(ray, bodies_);
        pending_.push_back(
            {client.input_number(), screen, is_on_another_node(client, screen.target)});
    }
}

void ArenaBot::on_event(Client& client, const Event& event) {
    if (event.type != arena::Verdict::type) {
        return;
    }
    const std::optional<arena::Verdict3> raised = from_bytes<arena::Verdict3>(event.data);
    const auto verdict = raised ? raised->flat : from_bytes<arena::Verdict>(event.data);
    // A rocket's second verdict is for an input that has been counted.
    if (!verdict || verdict->input <= last_judged_input_) {
        return;
    }
    last_judged_input_ = verdict->input;
    if (board_ != nullptr && board_->damage && verdict->outcome == arena::Verdict::Outcome::hit) {
        board_->damage->note_hit(verdict->target);
    }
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
        if (shot.input > verdict->input) {
            return false;
        }
        const arena::Verdict given = shot.input == verdict->input ? *verdict : arena::Verdict{};
        const std::uint32_t hitbox = raised ? raised->hitbox : 0;
        hits_.add(shot.screen, given, hitbox);
        if (shot.crosses_nodes) {
            board_->hits_across_nodes.add(shot.screen, given, hitbox);
        }
        return true;
    });
}

void ArenaBot::update_board(const Client& client) {
    if (board_ == nullptr) {
        return;
    }
    const EntityId entity = client.own()->entity;
    if (client.node() != 0) {
        board_->nodes[entity] = client.node();
    }
    if (const Replica* const body = board_->damage ? client.find(entity) : nullptr) {
        board_->damage->note_health(entity, body->get("health").number, constant(client, "health"));
    }
}

bool ArenaBot::is_on_another_node(const Client& client, EntityId entity) const {
    if (board_ == nullptr) {
        return false;
    }
    const auto found = board_->nodes.find(entity);
    return found != board_->nodes.end() && found->second != client.node();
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
