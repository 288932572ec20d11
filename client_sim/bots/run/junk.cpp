#include "client_sim/bots/run/junk.hpp"

#include "proto/netcode/packet.hpp"
#include "proto/protocol.hpp"

#include <stdexcept>

namespace ambit::sim {

using netcode::PacketType;

namespace {

enum class Sort : std::uint8_t { noise, truncated, altered, replayed, expired };
constexpr std::size_t sorts = 5;

constexpr std::size_t expired_tokens = 64;
/// Beyond the longest datagram that a server takes.
constexpr std::size_t longest_noise = 1400;

std::vector<std::uint8_t> bytes_of(const netcode::Request& request) {
    std::vector<std::uint8_t> bytes(netcode::request_bytes);
    netcode::write_request(request, bytes);
    return bytes;
}

}  // namespace

Junk::Junk(double per_second, const SwarmOptions& swarm, std::uint64_t unix_now)
    : per_second_(per_second), unix_now_(unix_now), random_(~swarm.seed) {
    netcode::TokenOptions options = swarm.token;
    options.protocol_id = protocol::id;
    while (swarm.key && expired_.size() < expired_tokens) {
        options.client_id = expired_.size() + 1;
        const std::uint64_t minted = unix_now - options.lifetime_s - options.client_id;
        expired_.push_back(bytes_of({netcode::mint_token(options, *swarm.key, minted).sealed}));
    }
}

void Junk::require_loopback(const Endpoint& server) {
    using Family = netcode::Address::Family;
    const netcode::Address address{server.is_ipv6 ? Family::v6 : Family::v4, server.address,
                                   server.port};
    if (!address.is_loopback()) {
        throw std::invalid_argument(
            "--junk is only for a server on loopback, and the tokens name " + address.to_string());
    }
}

void Junk::overhear(std::size_t slot, Bytes datagram, const Endpoint& to) {
    require_loopback(to);
    overheard_.resize(std::max(overheard_.size(), slot + 1));
    Overheard& bot = overheard_[slot];
    bot.to = to;
    const auto type = static_cast<PacketType>(datagram[0] & 15);
    if (type == PacketType::request) {
        bot.request.assign(datagram.begin(), datagram.end());
    } else if (type == PacketType::response) {
        bot.response.assign(datagram.begin(), datagram.end());
    } else if (type == PacketType::payload) {
        bot.payload.assign(datagram.begin(), datagram.end());
    }
}

void Junk::make(double now, const Sender& send) {
    owed_ += per_second_ * std::min(now - last_time_.value_or(now), 0.1);
    last_time_ = now;
    for (; owed_ >= 1; owed_ -= 1) {
        const std::size_t slot = random_.below(std::max<std::size_t>(overheard_.size(), 1));
        // A payload comes last, so a bot that has sent one has sent all three.
        if (slot < overheard_.size() && !overheard_[slot].payload.empty()) {
            make_one(overheard_[slot]);
            send(slot, made_, overheard_[slot].to);
        }
    }
}

void Junk::make_one(const Overheard& bot) {
    made_ = *std::array{&bot.request, &bot.response, &bot.payload, &bot.payload}[random_.below(4)];
    switch (static_cast<Sort>(random_.below(sorts))) {
    case Sort::noise:
        made_.resize(1 + random_.below(longest_noise));
        for (std::uint8_t& byte : made_) {
            byte = static_cast<std::uint8_t>(random_.next());
        }
        break;
    case Sort::truncated:
        made_.resize(random_.below(made_.size()));
        break;
    case Sort::altered:
        made_[random_.below(made_.size())] ^= static_cast<std::uint8_t>(1U << random_.below(8));
        break;
    case Sort::replayed:
        break;
    case Sort::expired:
        if (expired_.empty()) {
            netcode::Request request;
            netcode::read_request(bot.request, request);
            request.token.expiry = unix_now_ - 1;
            made_ = bytes_of(request);
        } else {
            made_ = expired_[random_.below(expired_.size())];
        }
        break;
    }
}

}  // namespace ambit::sim
