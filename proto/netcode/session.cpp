#include "proto/netcode/session.hpp"

#include <stdexcept>

namespace ambit::netcode {

Session::Session(std::uint64_t protocol_id, const Key& send_key, const Key& receive_key)
    : protocol_id_(protocol_id), send_key_(send_key), receive_key_(receive_key) {
    start_sodium();
}

std::size_t Session::seal(PacketType type, ByteView body, ByteSpan out) {
    if (type < PacketType::response) {
        throw std::invalid_argument("a session cannot send a request, a denial or a challenge");
    }
    const std::size_t size =
        seal_packet({type, next_sequence_}, body, protocol_id_, send_key_, out);
    ++next_sequence_;
    return size;
}

Opened Session::open(ByteView datagram, PacketBuffer& buffer) {
    const auto packet = split_packet(datagram);
    if (!packet) {
        return {Refusal::malformed};
    }
    const Header& header = packet->header;
    if (header.type < PacketType::keep_alive) {
        return {Refusal::wrong_type};
    }
    if (!window_.is_fresh(header.sequence)) {
        return {Refusal::replayed};
    }
    const auto body = open_packet(*packet, protocol_id_, receive_key_, buffer);
    if (!body) {
        return {Refusal::forged};
    }
    window_.mark(header.sequence);
    if (!body_size_fits(header.type, body->size())) {
        return {Refusal::malformed};
    }
    return {Refusal::none, header.type, header.sequence, *body};
}

}  // namespace ambit::netcode
