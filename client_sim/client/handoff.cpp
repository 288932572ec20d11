#include "client_sim/client/state.hpp"

// How a client moves between the nodes of a cluster. docs/protocol.md gives the rules, under
// "Handoff".

namespace ambit::client {
namespace {

constexpr std::size_t max_fallbacks = 2;
constexpr int max_redirects = 8;

/// Empty if none of its addresses can be used.
std::optional<Node> read_node(const wire::Node& in, netcode::Address::Family family) {
    std::optional<netcode::Address> best;
    for (const std::string& text : in.addresses()) {
        const std::optional<netcode::Address> address = netcode::Address::parse(text);
        const bool is_usable = address && address->port != 0 && !address->is_wildcard();
        if (is_usable && (!best || (best->family != family && address->family == family))) {
            best = address;
        }
    }
    return best ? std::optional(Node{in.number(), *best, in.url()}) : std::nullopt;
}

}  // namespace

NodeLink State::dial(const Node& node, double now) const {
    netcode::ConnectToken token = read_token(ticket);
    token.route.addresses = {node.address};
    return {netcode::Connector(std::move(token), now), node};
}

bool State::read_handoff(const wire::Handoff& in, double now) {
    std::optional<Node> to = read_node(in.to(), link->present.connector.server().family);
    if (in.number() == 0) {
        link->redirect = std::move(to);
        return link->redirect.has_value();
    }
    // A node that cannot be dialled is like one that does not answer: play goes on here.
    link->forget_handoff();
    if (to && !ticket.empty() && end_reason.empty()) {
        link->next = dial(*to, now);
        link->handoff = in.number();
    }
    return true;
}

void State::read_nodes(const wire::Nodes& in) {
    link->present.number = in.own();
    link->is_paused = in.paused();
    fallbacks.clear();
    for (const wire::Node& each : in.fallbacks()) {
        std::optional<Node> node = read_node(each, link->present.connector.server().family);
        if (node && fallbacks.size() < max_fallbacks) {
            fallbacks.push_back(std::move(*node));
        }
    }
}

netcode::Opened State::open(netcode::ByteView bytes, double now, netcode::PacketBuffer& plain) {
    if (link->is_lost) {
        return {netcode::Refusal::wrong_type};
    }
    netcode::Opened opened = link->present.connector.receive(bytes, now, plain);
    if (!opened && link->next) {
        opened = link->next->connector.receive(bytes, now, plain);
        if (!opened || opened.type != netcode::PacketType::payload) {
            return {netcode::Refusal::wrong_type};
        }
        link->take_next();
    }
    if (opened && link->is_stranded()) {
        if (opened.type != netcode::PacketType::payload) {
            return {netcode::Refusal::wrong_type};
        }
        link->handoff = 0;
        link->is_paused = false;
        ++handoffs;
    }
    return opened;
}

void State::watch_handoff() {
    if (!link->next || !end_reason.empty()) {
        return;
    }
    if (link->next->connector.ended() || link->is_lost) {
        link->forget_handoff();
    } else if (link->present.connector.ended() && link->is_next_open()) {
        link->take_next();
    }
}

void State::follow_redirect(double now) {
    if (!link->redirect || !end_reason.empty()) {
        return;
    }
    if (++redirects > max_redirects) {
        end("redirected", "the servers kept sending the client on to one another");
        return;
    }
    const Node to = *link->redirect;
    NodeLink fresh(link->present.connector.restarted_at(to.address, now), to);
    const std::unique_ptr<Connection> old =
        std::exchange(link, std::make_unique<Connection>(std::move(fresh)));
    if (!has_played) {
        say_hello();
        return;
    }
    // The client is resuming, so `watch_link` makes the handshake, and repeats it if need be.
    link->is_lost = true;
    attempts.clear();
    for (NodeLink& each : old->runners_up) {
        if (each.leads_to(to.address) && !each.connector.ended()) {
            attempts.push_back(std::move(each));
        }
    }
    if (!attempts.empty() && attempts.front().connector.connected()) {
        resume_with(attempts.begin(), now);
    }
}

}  // namespace ambit::client
