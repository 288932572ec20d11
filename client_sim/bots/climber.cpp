#include "client_sim/bots/climber.hpp"

#include <ambit/rules/arena.hpp>

namespace ambit::sim {
namespace {

/// How far a bot goes for the first stair, and for each further one.
constexpr float search_on_ground_m = 40;
constexpr float search_above_m = 2;

constexpr float jumps_per_second = 0.3F;
constexpr float crouches_per_second = 0.1F;

/// The middle of the nearest wall that a body can step up onto.
std::optional<Vec2> nearest_stair(const Client& client, const Motion& body) {
    std::vector<WallId> ids;
    client.walls().ids(ids);
    std::optional<Vec2> stair;
    float nearest = body.z > 0 ? search_above_m : search_on_ground_m;
    for (const WallId id : ids) {
        const Wall& wall = *client.walls().find(id);
        if (!wall.solid || wall.top <= body.z || wall.top > body.z + ambit::Gait().step_height) {
            continue;
        }
        const auto xs = std::ranges::minmax(wall.points, {}, &Vec2::x);
        const auto ys = std::ranges::minmax(wall.points, {}, &Vec2::y);
        const Box bounds{{xs.min.x, ys.min.y}, {xs.max.x, ys.max.y}};
        if (const float away = distance(bounds.clamp(body.position), body.position);
            away < nearest) {
            nearest = away;
            stair = bounds.centre();
        }
    }
    return stair;
}

}  // namespace

std::optional<float> Climber::heading_up(const Client& client, Random& random) {
    const Motion& body = client.predicted();
    wander_s_ -= client.surroundings().tick_seconds;
    if (wander_s_ <= 0 && body.rise == 0 && (!stair_ || body.z != chosen_at_z_)) {
        stair_ = nearest_stair(client, body);
        chosen_at_z_ = body.z;
        if (!stair_) {
            give_up(random);
        }
    }
    return stair_ ? std::optional(angle_of(*stair_ - body.position)) : std::nullopt;
}

std::uint32_t Climber::buttons(const Client& client, Random& random) {
    const float seconds = client.surroundings().tick_seconds;
    const auto is_due = [&](float per_second) {
        return random.between(0, 1) < per_second * seconds;
    };
    crouch_s_ = is_due(crouches_per_second) ? random.between(0.5F, 1.5F) : crouch_s_ - seconds;
    return (crouch_s_ > 0 ? arena::Controls3::crouch : 0) |
           (is_due(jumps_per_second) ? arena::Controls3::jump : 0);
}

void Climber::give_up(Random& random) {
    stair_.reset();
    wander_s_ = random.between(2, 6);
}

}  // namespace ambit::sim
