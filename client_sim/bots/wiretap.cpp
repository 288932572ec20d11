#include "client_sim/bots/wiretap.hpp"

#include "proto/messages.pb.h"
#include "proto/protocol.hpp"

namespace ambit::sim {

using netcode::ByteView;
using netcode::PacketBuffer;
using netcode::PacketType;

Wiretap::Wiretap(std::string_view token)
    : token_keys_(
          netcode::read_connect_token(netcode::from_base64(token).value()).value().route.keys) {}

ByteView Wiretap::to_server(ByteView datagram, PacketBuffer& buffer) {
    if (netcode::is_handshake(datagram)) {
        // A new salt is a new attempt, at the token's next address.
        if (netcode::Request request;
            netcode::read_request(datagram, request) == netcode::Refusal::none &&
            std::exchange(salt_, request.client_salt) != request.client_salt) {
            keys_.reset();
        }
        return datagram;
    }
    return keys_ && on_outgoing ? rewrite(datagram, keys_->client_to_server, on_outgoing, buffer)
                                : datagram;
}

ByteView Wiretap::to_client(ByteView datagram, PacketBuffer& buffer) {
    if (keys_) {
        return on_incoming ? rewrite(datagram, keys_->server_to_client, on_incoming, buffer)
                           : datagram;
    }
    const auto sealed = netcode::split_packet(datagram);
    if (sealed && sealed->header.type == PacketType::challenge) {
        const auto keys = netcode::derive_keys(token_keys_, salt_, sealed->header.server_nonce);
        if (netcode::open_packet(*sealed, protocol::id, keys.server_to_client, buffer)) {
            keys_ = keys;
        }
    }
    return datagram;
}

template <class Packet>
ByteView Wiretap::rewrite(ByteView datagram, const netcode::Key& key,
                          const std::function<void(Packet&)>& edit, PacketBuffer& buffer) {
    const auto sealed = netcode::split_packet(datagram);
    if (!sealed || sealed->header.type != PacketType::payload) {
        return datagram;
    }
    const auto payload = netcode::open_packet(*sealed, protocol::id, key, buffer);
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
