#include "proto/netcode/connector.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace ambit::netcode {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

}  // namespace

std::string_view to_string(ConnectorState state) {
    constexpr auto names = std::to_array<std::string_view>(
        {"requesting", "responding", "connected", "denied", "request_timed_out",
         "response_timed_out", "token_expired", "timed_out", "closed_by_server", "closed"});
    static_assert(names.size() == static_cast<std::size_t>(ConnectorState::closed) + 1);
    return names.at(static_cast<std::size_t>(state));
}

Connector::Connector(ConnectToken token, double now) : token_(std::move(token)) {
    if (token_.route.addresses.empty()) {
        throw std::invalid_argument("the token names no server address");
    }
    // A player's calendar clock may be wrong, so the lifetime is counted from now.
    token_deadline_ =
        now + static_cast<double>(std::max(token_.sealed.expiry, token_.created) - token_.created);
    start_attempt(now);
}

Connector Connector::restarted_at(const Address& address, double now) const {
    ConnectToken token = token_;
    token.route.addresses = {address};
    Connector fresh(std::move(token), now);
    fresh.token_deadline_ = token_deadline_;
    return fresh;
}

std::size_t Connector::poll(double now, PacketBuffer& out) {
    apply_timeouts(now);
    if (goodbyes_left_ > 0) {
        --goodbyes_left_;
        return session_->seal(PacketType::disconnect, {}, out);
    }
    if (ended() || now < next_send_) {
        return 0;
    }
    next_send_ = now + resend_interval_s;
    if (state_ == ConnectorState::requesting) {
        return write_request({token_.sealed, salt_}, out);
    }
    if (state_ == ConnectorState::responding) {
        return session_->seal(PacketType::response, challenge_, out);
    }
    return session_->seal(PacketType::keep_alive, KeepAliveBody{}, out);
}

double Connector::next_deadline() const {
    if (ended()) {
        return goodbyes_left_ > 0 ? last_heard_ : never;
    }
    return std::min({next_send_, silence_deadline(), connected() ? never : token_deadline_});
}

Opened Connector::receive(ByteView datagram, double now, PacketBuffer& buffer) {
    if (ended()) {
        return {Refusal::wrong_type};
    }
    if (!connected()) {
        const auto packet = split_packet(datagram);
        if (!packet) {
            return {Refusal::malformed};
        }
        const PacketType type = packet->header.type;
        if (type == PacketType::denied || type == PacketType::challenge) {
            return receive_handshake(*packet, now, buffer);
        }
        if (state_ == ConnectorState::requesting || type == PacketType::payload) {
            return {Refusal::wrong_type};
        }
    }
    const Opened opened = session_->open(datagram, buffer);
    if (opened) {
        last_heard_ = now;
        state_ = opened.type == PacketType::disconnect ? ConnectorState::closed_by_server
                                                       : ConnectorState::connected;
    }
    return opened;
}

Opened Connector::receive_handshake(const SealedPacket& packet, double now, PacketBuffer& buffer) {
    const Header& header = packet.header;
    // The first challenge fixes the keys. Were a later one to count, it would restart the sequence
    // under keys that have been used.
    if (state_ == ConnectorState::responding &&
        (header.type == PacketType::challenge || header.server_nonce != server_nonce_)) {
        return {Refusal::wrong_type};
    }
    const std::uint64_t protocol_id = token_.sealed.protocol_id;
    const KeyPair keys = derive_keys(token_.route.keys, salt_, header.server_nonce);
    const auto body = open_packet(packet, protocol_id, keys.server_to_client, buffer);
    if (!body) {
        return {Refusal::forged};
    }
    if (!body_size_fits(header.type, body->size())) {
        return {Refusal::malformed};
    }
    if (header.type == PacketType::denied) {
        fail_attempt(ConnectorState::denied, now);
    } else {
        state_ = ConnectorState::responding;
        session_.emplace(protocol_id, keys.client_to_server, keys.server_to_client);
        server_nonce_ = header.server_nonce;
        std::copy(body->begin(), body->end(), challenge_.begin());
        next_send_ = now;
        last_heard_ = now;
    }
    return {Refusal::none, header.type, header.sequence, *body};
}

std::size_t Connector::send(ByteView payload, double now, ByteSpan out) {
    if (!connected()) {
        return 0;
    }
    const std::size_t size = session_->seal(PacketType::payload, payload, out);
    next_send_ = now + resend_interval_s;
    return size;
}

std::uint64_t Connector::next_sequence() const {
    return session_ ? session_->next_sequence() : 0;
}

void Connector::close() {
    if (!ended()) {
        // Once a response has gone out, the server may hold a place for this client.
        goodbyes_left_ = session_ ? goodbye_count : 0;
        state_ = ConnectorState::closed;
    }
}

void Connector::start_attempt(double now) {
    state_ = ConnectorState::requesting;
    session_.reset();
    fill_random(salt_);
    next_send_ = now;
    last_heard_ = now;
}

void Connector::fail_attempt(ConnectorState reason, double now) {
    if (address_index_ + 1 < token_.route.addresses.size()) {
        ++address_index_;
        start_attempt(now);
    } else {
        state_ = reason;
    }
}

void Connector::apply_timeouts(double now) {
    if (ended()) {
        return;
    }
    if (connected()) {
        state_ = now >= silence_deadline() ? ConnectorState::timed_out : state_;
    } else if (now >= token_deadline_) {
        state_ = ConnectorState::token_expired;
    } else if (now >= silence_deadline()) {
        fail_attempt(state_ == ConnectorState::requesting ? ConnectorState::request_timed_out
                                                          : ConnectorState::response_timed_out,
                     now);
    }
}

double Connector::silence_deadline() const {
    return token_.route.timeout_s > 0 ? last_heard_ + token_.route.timeout_s : never;
}

}  // namespace ambit::netcode
