#include "client_sim/bots/wiretap.hpp"

#include "proto/messages.pb.h"
#include "proto/protocol.hpp"

#include <algorithm>

namespace ambit::sim {

using netcode::ByteView;
using netcode::PacketBuffer;
using netcode::PacketType;

namespace {

/// Puts a new value first, and forgets the oldest if there are too many.
template <class Value>
void remember(std::vector<Value>& recent, const Value& value) {
    constexpr std::size_t most = 16;
    if (std::ranges::find(recent, value) == recent.end()) {
        recent.insert(recent.begin(), value);
        recent.resize(std::min(recent.size(), most));
    }
}

netcode::KeyPair keys_of(std::string_view token) {
    return netcode::read_connect_token(netcode::from_base64(token).value()).value().route.keys;
}

}  // namespace

Wiretap::Wiretap(std::string_view token) : token_keys_(keys_of(token)) {}

void Wiretap::set_ticket(std::string_view ticket) {
    if (!ticket.empty()) {
        ticket_keys_ = keys_of(ticket);
    }
}

std::optional<netcode::KeyPair> Wiretap::keys() const {
    return keys_.empty() ? std::nullopt : std::optional(keys_.front());
}

ByteView Wiretap::to_server(ByteView datagram, PacketBuffer& buffer) {
    if (netcode::is_handshake(datagram)) {
        if (netcode::Request request;
            netcode::read_request(datagram, request) == netcode::Refusal::none) {
            remember(salts_, request.client_salt);
        }
        return datagram;
    }
    return on_outgoing ? rewrite(datagram, &netcode::KeyPair::client_to_server, on_outgoing, buffer)
                       : datagram;
}

ByteView Wiretap::to_client(ByteView datagram, PacketBuffer& buffer) {
    const auto sealed = netcode::split_packet(datagram);
    if (sealed && sealed->header.type == PacketType::challenge) {
        learn_keys(*sealed, buffer);
    }
    return on_incoming ? rewrite(datagram, &netcode::KeyPair::server_to_client, on_incoming, buffer)
                       : datagram;
}

void Wiretap::learn_keys(const netcode::SealedPacket& challenge, PacketBuffer& buffer) {
    for (const netcode::Salt& salt : salts_) {
        for (const netcode::KeyPair& base : {token_keys_, ticket_keys_}) {
            const auto keys = netcode::derive_keys(base, salt, challenge.header.server_nonce);
            if (netcode::open_packet(challenge, protocol::id, keys.server_to_client, buffer)) {
                remember(keys_, keys);
                return;
            }
        }
    }
}

template <class Packet>
ByteView Wiretap::rewrite(ByteView datagram, netcode::Key netcode::KeyPair::* direction,
                          const std::function<void(Packet&)>& edit, PacketBuffer& buffer) {
    const auto sealed = netcode::split_packet(datagram);
    if (!sealed || sealed->header.type != PacketType::payload) {
        return datagram;
    }
    netcode::Key key{};
    std::optional<ByteView> payload;
    for (auto keys = keys_.begin(); keys != keys_.end() && !payload; ++keys) {
        key = (*keys).*direction;
        payload = netcode::open_packet(*sealed, protocol::id, key, buffer);
    }
    Packet packet;
    if (!payload || !packet.ParseFromArray(payload->data(), static_cast<int>(payload->size()))) {
        return datagram;
    }
    sequence_ = sealed->header.sequence;
    edit(packet);
    // A payload cannot be empty.
    if (packet.ByteSizeLong() == 0) {
        packet.mutable_stream();
    }
    const std::string bytes = packet.SerializeAsString();
    const std::vector<std::uint8_t> edited(bytes.begin(), bytes.end());
    return {buffer.data(), netcode::seal_packet(sealed->header, edited, protocol::id, key, buffer)};
}

}  // namespace ambit::sim
