#include "server/local/terminal.hpp"

#include <stdexcept>

namespace ambit {
namespace local {

Terminal::Terminal(Host& its_host, const Host::Place& place, Player& player,
                   const JoinOptions& options)
    : host(its_host),
      id(place.id),
      client(host.rules(), player, host.token_for(id, options.user_data), host.now(), options.name),
      link(place.seed) {
    peer = place.peer;
    LocalClient(*this).set_link(options.link);
}

void Terminal::step(double now) {
    // Its player may have it vanish from any callback.
    link.deliver_to_client(now, [&](netcode::ByteView datagram) {
        if (!has_vanished) {
            client.receive(datagram, now);
        }
    });
    if (!has_vanished) {
        client.update(now);
    }
    const auto inject = [this](netcode::ByteView datagram, const Destination&) {
        host.inject(peer, datagram);
    };
    while (!has_vanished) {
        const netcode::ByteView datagram = client.next_datagram(now);
        if (datagram.empty()) {
            break;
        }
        if (!is_cut) {
            link.send_to_server(datagram, client.destination(), now, conditions(), inject);
        }
    }
    link.deliver_to_server(now, inject);
}

void Terminal::arrive(netcode::ByteView datagram, double now) {
    bytes_sent_to += datagram.size();
    if (!is_cut && !has_vanished) {
        link.send_to_client(datagram, now, conditions(),
                            [&](netcode::ByteView bytes) { client.receive(bytes, now); });
    }
}

}  // namespace local

ClientId LocalClient::id() const {
    return terminal_->id;
}

Client& LocalClient::client() const {
    return terminal_->client;
}

EntityId LocalClient::entity() const {
    if (const OwnState* own = client().own()) {
        return own->entity;
    }
    const std::string_view reason = client().end_reason();
    throw std::logic_error("client " + std::to_string(id()) + " controls no entity" +
                           (reason.empty() ? "" : ", and has ended: ") + std::string(reason));
}

std::uint64_t LocalClient::bytes_sent_to() const {
    return terminal_->bytes_sent_to;
}

void LocalClient::set_link(const std::optional<LinkConditions>& link) const {
    if (link) {
        sim::check_conditions(*link);
    }
    terminal_->own_conditions = link;
}

void LocalClient::cut_link(bool is_cut) const {
    terminal_->is_cut = is_cut;
}

void LocalClient::leave() const {
    client().disconnect();
}

void LocalClient::vanish() const {
    terminal_->has_vanished = true;
}

}  // namespace ambit
