#include "bots/walker.hpp"

namespace island {
namespace {

constexpr float trail_spacing = 4;

}  // namespace

Vec2 Walker::toward(const Client& client, Vec2 goal) {
    const Vec2 here = client.predicted().position;
    if (trail_.empty() || distance(here, trail_.back()) > trail_spacing) {
        trail_.push_back(here);
    }
    const float full_step = walk_speed * client.surroundings().tick_seconds;
    // A blocked sidestep must not start another, or the bot would never leave a corner.
    const bool is_blocked = sidestep_ticks_ == 0 && distance(here, last_position_) < full_step / 2;
    blocked_ticks_ = is_blocked ? blocked_ticks_ + 1 : 0;
    last_position_ = here;
    if (blocked_ticks_ > 5) {
        heading_ = angle_of(goal - here) + dice_.between(1.5F, 4.8F);
        blocked_ticks_ = 0;
        sidestep_ticks_ = 10;
    }
    if (sidestep_ticks_ > 0) {
        --sidestep_ticks_;
    } else {
        heading_ = angle_of(goal - here);
    }
    return direction_of(heading_);
}

Vec2 Walker::wander(const Client& client) {
    const float turn = dice_.one_in(45) ? dice_.between(-1, 1) : 0;
    return toward(client, client.predicted().position + direction_of(heading_ + turn));
}

std::optional<Vec2> Walker::retrace(const Client& client) {
    if (client.input_number() % 15 == 0) {
        const auto shortcut =
            std::ranges::find_if(trail_, [&](Vec2 place) { return is_way_clear(client, place); });
        trail_.erase(shortcut == trail_.end() ? shortcut : shortcut + 1, trail_.end());
    }
    while (!trail_.empty() && distance(client.predicted().position, trail_.back()) < 2) {
        trail_.pop_back();
    }
    if (trail_.empty()) {
        return std::nullopt;
    }
    const std::size_t length = trail_.size();
    const Vec2 move = toward(client, trail_.back());
    trail_.resize(length);
    return move;
}

}  // namespace island
