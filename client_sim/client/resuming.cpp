#include "client_sim/client/state.hpp"

#include <algorithm>

// How a client notices that its link is down, and resumes at its own node or at a fallback.
// docs/protocol.md gives the rules, under "Resuming" and "Handoff".

namespace ambit::client {

bool State::may_resume() const {
    return resumes.value_or(!fallbacks.empty()) && has_played && !ticket.empty() &&
           end_reason.empty() && !leaves_by;
}

double State::silent_at() const {
    // A server with a low rate is silent for longer than that of its own accord.
    return last_heard + std::max(down_after_s, 3.0 / play->info.snapshot_rate);
}

double State::attempt_due(const netcode::Address& address) const {
    const bool is_urgent = link->present.leads_to(address) ? link->is_lost : link->is_paused;
    return is_urgent ? last_heard : silent_at();
}

bool State::is_attempting(const netcode::Address& address) const {
    return std::ranges::any_of(attempts,
                               [&](const NodeLink& each) { return each.leads_to(address); });
}

double State::next_link_check() const {
    if (!end_reason.empty()) {
        return HUGE_VAL;
    }
    if (leaves_by) {
        return *leaves_by;
    }
    const netcode::Address& own = link->present.connector.server();
    double next = has_played && !is_link_down ? attempt_due(own) : HUGE_VAL;
    for (const NodeLink& each : attempts) {
        next = std::min(next, each.connector.ended() ? last_heard : each.connector.next_deadline());
    }
    if (may_resume()) {
        next = is_attempting(own) ? next : std::min(next, attempt_due(own));
        for (const Node& node : fallbacks) {
            next = is_attempting(node.address) ? next : std::min(next, attempt_due(node.address));
        }
    }
    return next;
}

void State::watch_link(double now) {
    note_end(now);
    std::erase_if(attempts, [&](const NodeLink& each) {
        // The server answers a response only from the address that it challenged, which may have
        // changed.
        const bool is_stuck = each.connector.state() == netcode::ConnectorState::responding &&
                              now - each.challenged_at > 2 + round_trip_s;
        return each.connector.ended() || is_stuck || !may_resume() ||
               now < attempt_due(each.connector.server());
    });
    if (now < next_link_check() && (is_link_down || !is_resuming)) {
        return;
    }
    const auto attempt = [&](const Node& node) {
        if (may_resume() && now >= attempt_due(node.address) && !is_attempting(node.address)) {
            attempts.push_back(dial(node, now));
        }
    };
    const Node own = link->present.node();
    attempt(own);
    std::ranges::for_each(fallbacks, attempt);
    // A paused node may still have been heard when a fallback answered.
    const bool is_down = is_resuming || now >= attempt_due(own.address);
    if (is_down && end_reason.empty() && !leaves_by && !std::exchange(is_link_down, true)) {
        player.on_link(client, LinkChange::down);
    }
}

void State::receive_attempts(netcode::ByteView bytes, double now) {
    netcode::PacketBuffer plain;
    const auto takes = [&](NodeLink& each) {
        if (!each.connector.receive(bytes, now, plain)) {
            return false;
        }
        challenged_at = each.challenged_at = now;
        return true;
    };
    const auto taker = std::ranges::find_if(attempts, takes);
    if (taker == attempts.end()) {
        std::ranges::for_each(link->runners_up, takes);
    } else if (taker->connector.state() != netcode::ConnectorState::responding) {
        // It has connected, or been denied.
        resume_with(taker, now);
    }
}

void State::resume_with(std::vector<NodeLink>::iterator attempt, double now) {
    last_heard = now;
    link = std::make_unique<Connection>(std::move(*attempt));
    attempts.erase(attempt);
    link->runners_up = std::exchange(attempts, {});
    is_resuming = true;
    say_hello();
    requests.lose_link();
}

void State::note_link_up(LinkChange change) {
    is_resuming = false;
    if (std::exchange(is_link_down, false) && !leaves_by) {
        player.on_link(client, change);
    }
}

}  // namespace ambit::client
