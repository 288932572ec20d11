#include "server/core/shutdown.hpp"

namespace ambit::core {
namespace {

/// How long a node may take to leave its cluster, unless `drain` gives it longer.
constexpr double leaving_s = 30;

}  // namespace

void Shutdown::begin_drain(double seconds, double now) {
    drain_ends_ = now + seconds;
    parts_.lobby.refuse_newcomers();
    parts_.node ? leave_cluster(seconds, now) : tell_of_drain(seconds);
}

void Shutdown::begin_stop(double now) {
    if (!parts_.node) {
        is_stopping_ = true;
    } else if (!std::exchange(is_told_to_stop_, true)) {
        leaves_by_.reset();
        leave_cluster(0, now);
    }
}

void Shutdown::leave_cluster(double seconds, double now) {
    leaves_by_ = std::max(leaves_by_.value_or(0), now + std::max(seconds, leaving_s));
    parts_.node->leave();
    parts_.lobby.refuse_newcomers();
}

void Shutdown::tell_of_drain(double seconds) {
    has_told_of_drain_ = true;
    parts_.guard.call("on_drain", [&](Game& game, World& world) { game.on_drain(world, seconds); });
}

void Shutdown::check_deadline(double now) const {
    if (leaves_by_ && now > *leaves_by_ + (is_stopping_ ? leaving_s : 0) &&
        (is_stopping_ || !parts_.node->may_stop())) {
        throw std::runtime_error(
            "this node could not leave its cluster in time; its last checkpoint will be restored");
    }
}

bool Shutdown::should_stop(double now) {
    if (parts_.node && !leaves_by_ && parts_.guard.failure()) {
        leave_cluster(0, now);
    }
    if (parts_.node && !is_stopping_ && !parts_.node->may_stop()) {
        return false;
    }
    // The last node of a world drains as a lone server does.
    if (drain_ends_ && !parts_.world.seats.empty() && !has_told_of_drain_) {
        tell_of_drain(std::max(*drain_ends_ - now, 0.0));
    }
    return is_stopping_ || is_told_to_stop_ || parts_.guard.failure() ||
           (drain_ends_ && (parts_.world.seats.empty() || now >= *drain_ends_));
}

void Shutdown::step(double now) {
    is_stopping_ = should_stop(now);
    if (!is_stopping_ || has_finished_) {
        return;
    }
    if (!stop_began_) {
        stop_began_ = now;
        parts_.lobby.close(now);
    }
    if (!is_game_done_) {
        stop_game(now);
    }
    has_finished_ = is_game_done_ && !parts_.lobby.is_parting();
}

void Shutdown::stop_game(double now) {
    const bool returned = parts_.guard.call(
        "on_stop", [&](Game& game, World& world) { is_game_done_ = game.on_stop(world); });
    // One that has thrown is asked again only if the game has chosen to go on.
    is_game_done_ = is_game_done_ || (!returned && parts_.guard.failure());
    if (!is_game_done_ && now - *stop_began_ >= parts_.world.settings.server.stop_timeout_s) {
        parts_.notices.say("stop", "the game did not finish saving within server.stop_timeout_s",
                           now);
        is_game_done_ = true;
    }
}

}  // namespace ambit::core
