#include "proto/netcode/acceptor.hpp"

#include "proto/netcode/token_history.hpp"

#include <sodium.h>

#include <limits>
#include <stdexcept>
#include <unordered_map>
#include <utility>

namespace ambit::netcode {
namespace {

// A sweep visits every handshake, so it is not run for every datagram.
constexpr double sweep_interval_s = 0.1;

// Anyone who overhears a ticket's request can repeat it. These bound the handshakes that it can
// hold.
constexpr double ticket_interval_s = 0.25;
constexpr double ticket_patience_s = 5;

// How far a backend's clock may be ahead of the server's.
constexpr std::uint64_t clock_slack_s = 5;

struct OldKey {
    Key key;
    double good_until;
};

struct Ticket {
    TokenId id;
    double next_handshake = -std::numeric_limits<double>::infinity();
};

struct Handshake {
    TokenId token;
    KeyPair keys;
    Salt client_salt;
    Salt server_nonce;
    double deadline;
    std::int32_t timeout_s;
    std::uint64_t client_id;
    UserData user_data;
    ChallengeBody challenge;
};

/// Those of one peer, oldest first.
using Handshakes = std::vector<Handshake>;

Salt random_salt() {
    Salt salt{};
    fill_random(salt);
    return salt;
}

}  // namespace

class Acceptor::State {
public:
    explicit State(AcceptorOptions options) : options_(std::move(options)) {
        if (options_.public_addresses.empty()) {
            throw std::invalid_argument("a server needs a public address for tokens to name");
        }
    }

    Outcome receive(const Peer& from, ByteView datagram, double now, std::uint64_t unix_now) {
        expire(now, unix_now);
        if (!datagram.empty() && datagram[0] == static_cast<int>(PacketType::request)) {
            return take_request(from, datagram, now, unix_now);
        }
        const auto packet = split_packet(datagram);
        if (!packet) {
            return {Refusal::malformed};
        }
        if (packet->header.type != PacketType::response) {
            return {Refusal::wrong_type};
        }
        return take_response(from, *packet, now);
    }

    void expire(double now, std::uint64_t unix_now) {
        history_.forget_expired(unix_now);
        std::erase_if(old_keys_, [now](const OldKey& old) { return now >= old.good_until; });
        latest_unix_ = std::max(latest_unix_, unix_now);
        if (now < next_sweep_) {
            return;
        }
        next_sweep_ = now + sweep_interval_s;
        std::erase_if(strangers_, [now](const auto& entry) {
            return now >= entry.second.next_handshake + ticket_patience_s;
        });
        for (auto entry = handshakes_.begin(); entry != handshakes_.end();) {
            handshake_count_ -= std::erase_if(entry->second, [now](const Handshake& handshake) {
                return now >= handshake.deadline;
            });
            entry = entry->second.empty() ? handshakes_.erase(entry) : std::next(entry);
        }
    }

    ConnectToken issue_ticket(std::uint64_t client_id, std::int32_t timeout_s) {
        ConnectToken token = mint_token({.protocol_id = options_.protocol_id,
                                         .client_id = client_id,
                                         .addresses = options_.public_addresses,
                                         .timeout_s = timeout_s,
                                         .lifetime_s = 1},
                                        ticket_key_, ticket_expiry - 1);
        token.created = options_.started_unix;
        tickets_.insert_or_assign(client_id, Ticket{TokenId(token.sealed)});
        return token;
    }

    void void_ticket(std::uint64_t client_id) { tickets_.erase(client_id); }

    void share(const Key& ticket_key, std::vector<Address> addresses, std::uint64_t started_unix) {
        ticket_key_ = ticket_key;
        shared_addresses_ = std::move(addresses);
        options_.started_unix = std::min(options_.started_unix, started_unix);
    }

    [[nodiscard]] std::string ticket_of(std::uint64_t client_id) const {
        const auto ticket = tickets_.find(client_id);
        return ticket != tickets_.end() ? ticket->second.id.tag_text() : "";
    }

    void adopt_ticket(std::uint64_t client_id, std::string_view tag) {
        tickets_.insert_or_assign(client_id, Ticket{{ticket_expiry, tag}});
    }

    void unspend(const TokenId& token) { history_.forget(token); }

    void change_key(const Key& key, double now) {
        if (key == options_.private_key) {
            return;
        }
        old_keys_.resize(std::min(old_keys_.size(), max_old_keys - 1));
        old_keys_.insert(old_keys_.begin(), {std::exchange(options_.private_key, key),
                                             now + options_.token_lifetime_s});
    }

    [[nodiscard]] std::size_t handshake_count() const { return handshake_count_; }
    [[nodiscard]] std::size_t token_count() const { return history_.size(); }

private:
    // The checks run from cheapest to dearest, and nothing is stored until all have passed.
    Outcome take_request(const Peer& from, ByteView datagram, double now, std::uint64_t unix_now) {
        Request request;
        if (const Refusal refusal = read_request(datagram, request); refusal != Refusal::none) {
            return {refusal};
        }
        const std::uint64_t expiry = request.token.expiry;
        if (request.token.protocol_id != options_.protocol_id) {
            return {Refusal::wrong_protocol};
        }
        if (history_.has_expired(expiry, unix_now)) {
            return {Refusal::token_expired};
        }
        const bool is_ticket = expiry == ticket_expiry;
        auto token =
            open_private_token(request.token, is_ticket ? ticket_key_ : options_.private_key);
        for (const OldKey& old : old_keys_) {
            if (!token && !is_ticket) {
                token = open_private_token(request.token, old.key);
            }
        }
        if (!token) {
            return {Refusal::token_unreadable};
        }
        if (is_ticket) {
            return answer_ticket(from, request, *token, now);
        }
        if (!names_this_server(token->route)) {
            return {Refusal::wrong_server};
        }
        const std::optional<std::uint32_t> stated = stated_lifetime_s(request.token);
        const std::uint64_t lifetime_s = stated.value_or(options_.token_lifetime_s);
        if (expiry < options_.started_unix + lifetime_s) {
            return {Refusal::token_predates_start};
        }
        // The next run would take such a token for a new one, and accept it again.
        if (!stated && expiry > latest_unix_ + lifetime_s + clock_slack_s) {
            return {Refusal::token_lifetime_too_long};
        }
        // A token that asks for no timeout still cannot hold a handshake for ever.
        const double patience_s = token->route.timeout_s > 0
                                      ? token->route.timeout_s
                                      : static_cast<double>(expiry - unix_now);
        return answer_request(from, request, *token, now, now + patience_s);
    }

    Outcome answer_request(const Peer& from, const Request& request, const PrivateToken& token,
                           double now, double deadline) {
        const TokenId id(request.token);
        const TokenClaim* claim = history_.find(id);
        if (claim == nullptr) {
            if (history_.size() >= options_.max_tokens) {
                return {Refusal::history_full};
            }
        } else if (claim->spent || now >= claim->deadline) {
            return {Refusal::token_spent};
        } else if (claim->peer != from || claim->client_salt != request.client_salt) {
            return {Refusal::token_claimed};
        }

        const Refusal denial = ask_for_room(from, token.client_id, id);
        const Handshake* handshake = find_handshake(from, request);
        if (denial == Refusal::none && handshake == nullptr && !can_add_handshake(from)) {
            return {Refusal::too_many_handshakes};
        }
        if (claim == nullptr) {
            claim = &history_.add(id, {from, request.client_salt, random_salt(), deadline});
        }
        return challenge_or_deny(request, token, *claim, denial, handshake);
    }

    Outcome answer_ticket(const Peer& from, const Request& request, const PrivateToken& token,
                          double now) {
        const Handshake* handshake = find_handshake(from, request);
        const bool is_known = tickets_.contains(token.client_id);
        if (!is_known && options_.meet_stranger) {
            const Stranger verdict = options_.meet_stranger(token.client_id);
            if (verdict == Stranger::ignore) {
                return {Refusal::ticket_in_use};
            }
            if (verdict == Stranger::deny) {
                strangers_.erase(token.client_id);
            } else {
                const Ticket fresh{TokenId(request.token), now};
                strangers_.try_emplace(token.client_id, fresh).first->second.id = fresh.id;
            }
        }
        const Refusal denial = ask_for_room(from, token.client_id, TokenId(request.token));
        if (denial != Refusal::none && denial != Refusal::ticket_void && options_.meet_stranger) {
            // The client is trying other servers too, and a denial would end that.
            return {denial};
        }
        if (denial == Refusal::none && handshake == nullptr) {
            Ticket& ticket = (is_known ? tickets_ : strangers_).at(token.client_id);
            if (now < ticket.next_handshake || is_heard(token.client_id)) {
                return {Refusal::ticket_in_use};
            }
            if (!can_add_handshake(from)) {
                return {Refusal::too_many_handshakes};
            }
            ticket.next_handshake = now + ticket_interval_s;
        }
        const Salt nonce = handshake != nullptr ? handshake->server_nonce : random_salt();
        return challenge_or_deny(request, token,
                                 {from, request.client_salt, nonce, now + ticket_patience_s},
                                 denial, handshake);
    }

    /// With no denial, a null `handshake` is begun.
    Outcome challenge_or_deny(const Request& request, const PrivateToken& token,
                              const TokenClaim& claim, Refusal denial, const Handshake* handshake) {
        const Salt& nonce = claim.server_nonce;
        const KeyPair keys = derive_keys(token.route.keys, claim.client_salt, nonce);
        if (denial != Refusal::none) {
            return {denial, reply(PacketType::denied, {}, keys, nonce)};
        }
        if (handshake == nullptr) {
            handshake = &handshakes_[claim.peer].emplace_back(Handshake{
                TokenId(request.token), keys, claim.client_salt, nonce, claim.deadline,
                token.route.timeout_s, token.client_id, token.user_data, new_challenge(token)});
            ++handshake_count_;
        }
        return {Refusal::none, reply(PacketType::challenge, handshake->challenge, keys, nonce)};
    }

    Outcome take_response(const Peer& from, const SealedPacket& packet, double now) {
        const auto entry = handshakes_.find(from);
        if (entry == handshakes_.end()) {
            return {Refusal::no_handshake};
        }
        for (const Handshake& handshake : entry->second) {
            const auto body =
                open_packet(packet, options_.protocol_id, handshake.keys.client_to_server, body_);
            if (!body) {
                continue;
            }
            if (now >= handshake.deadline) {
                return {Refusal::no_handshake};
            }
            if (body->size() != handshake.challenge.size() ||
                sodium_memcmp(body->data(), handshake.challenge.data(), body->size()) != 0) {
                return {Refusal::wrong_challenge};
            }
            if (handshake.token.expiry == ticket_expiry && is_heard(handshake.client_id)) {
                return {Refusal::ticket_in_use};
            }
            return admit(from, handshake);
        }
        return {Refusal::forged};
    }

    Outcome admit(const Peer& from, const Handshake& handshake) {
        const KeyPair& keys = handshake.keys;
        const Refusal denial = ask_for_room(from, handshake.client_id, handshake.token);
        if (denial != Refusal::none) {
            // In a cluster, the ticket may have passed to another server since the challenge.
            if (options_.meet_stranger && handshake.token.expiry == ticket_expiry) {
                return {denial};
            }
            return {denial, reply(PacketType::denied, {}, keys, handshake.server_nonce)};
        }
        Outcome outcome;
        outcome.connection =
            Accepted{Session(options_.protocol_id, keys.server_to_client, keys.client_to_server),
                     handshake.client_id,
                     handshake.user_data,
                     handshake.token.expiry,
                     handshake.timeout_s,
                     handshake.token.tag_text()};

        // Older handshakes on this port were left by a client that has since restarted. They go
        // too, or a late response to one would displace the connection just made.
        Handshakes& handshakes = handshakes_.at(from);
        const auto finished = &handshake - handshakes.data() + 1;
        for (const Handshake& old : std::span(handshakes).first(finished)) {
            history_.spend(old.token);
        }
        handshakes.erase(handshakes.begin(), handshakes.begin() + finished);
        handshake_count_ -= finished;
        if (handshakes.empty()) {
            handshakes_.erase(from);
        }
        return outcome;
    }

    [[nodiscard]] bool is_heard(std::uint64_t client_id) const {
        return options_.is_heard && options_.is_heard(client_id);
    }

    [[nodiscard]] bool names_this_server(const Route& route) const {
        const auto names_any = [&](const std::vector<Address>& ours) {
            return std::ranges::find_first_of(ours, route.addresses) != ours.end();
        };
        return names_any(options_.public_addresses) || names_any(shared_addresses_);
    }

    [[nodiscard]] Refusal ask_for_room(const Peer& from, std::uint64_t client_id,
                                       const TokenId& token) const {
        if (token.expiry == ticket_expiry) {
            const auto& known = tickets_.contains(client_id) ? tickets_ : strangers_;
            const auto ticket = known.find(client_id);
            if (ticket == known.end() || ticket->second.id != token) {
                return Refusal::ticket_void;
            }
        }
        const Room room =
            options_.room ? options_.room({from, client_id, token.expiry}) : Room::available;
        if (room == Room::available) {
            return Refusal::none;
        }
        return room == Room::full ? Refusal::server_full : Refusal::superseded;
    }

    [[nodiscard]] std::span<const Handshake> handshakes_of(const Peer& peer) const {
        const auto entry = handshakes_.find(peer);
        return entry == handshakes_.end() ? std::span<const Handshake>() : entry->second;
    }

    [[nodiscard]] const Handshake* find_handshake(const Peer& peer, const Request& request) const {
        for (const Handshake& handshake : handshakes_of(peer)) {
            if (handshake.token == TokenId(request.token) &&
                handshake.client_salt == request.client_salt) {
                return &handshake;
            }
        }
        return nullptr;
    }

    [[nodiscard]] bool can_add_handshake(const Peer& peer) const {
        return handshake_count_ < options_.max_handshakes &&
               handshakes_of(peer).size() < max_handshakes_per_peer;
    }

    ChallengeBody new_challenge(const PrivateToken& token) {
        const std::uint64_t counter = next_challenge_++;
        return challenge_body(counter, seal_challenge_token(token.client_id, token.user_data,
                                                            counter, challenge_key_));
    }

    ByteView reply(PacketType type, ByteView body, const KeyPair& keys, const Salt& server_nonce) {
        return ByteView(reply_).first(seal_packet({type, next_reply_sequence_++, server_nonce},
                                                  body, options_.protocol_id, keys.server_to_client,
                                                  reply_));
    }

    AcceptorOptions options_;
    /// Newest first.
    std::vector<OldKey> old_keys_;
    std::uint64_t latest_unix_ = options_.started_unix;
    Key challenge_key_ = random_key();
    Key ticket_key_ = random_key();
    std::unordered_map<std::uint64_t, Ticket> tickets_;
    /// Those of other servers' clients, for as long as their handshakes may take.
    std::unordered_map<std::uint64_t, Ticket> strangers_;
    std::vector<Address> shared_addresses_;
    std::uint64_t next_challenge_ = 0;
    // Replies share their key with the session to come, which counts from 0.
    std::uint64_t next_reply_sequence_ = std::uint64_t{1} << 63;
    TokenHistory history_;
    std::unordered_map<Peer, Handshakes, PeerHash> handshakes_;
    std::size_t handshake_count_ = 0;
    double next_sweep_ = -std::numeric_limits<double>::infinity();
    PacketBuffer body_{};
    PacketBuffer reply_{};
};

Acceptor::Acceptor(AcceptorOptions options) : state_(std::make_unique<State>(std::move(options))) {}
Acceptor::Acceptor(Acceptor&&) noexcept = default;
Acceptor& Acceptor::operator=(Acceptor&&) noexcept = default;
Acceptor::~Acceptor() = default;

Outcome Acceptor::receive(const Peer& from, ByteView datagram, double now, std::uint64_t unix_now) {
    return state_->receive(from, datagram, now, unix_now);
}

ConnectToken Acceptor::issue_ticket(std::uint64_t client_id, std::int32_t timeout_s) {
    return state_->issue_ticket(client_id, timeout_s);
}

void Acceptor::void_ticket(std::uint64_t client_id) {
    state_->void_ticket(client_id);
}

void Acceptor::share(const Key& ticket_key, std::vector<Address> addresses,
                     std::uint64_t started_unix) {
    state_->share(ticket_key, std::move(addresses), started_unix);
}

std::string Acceptor::ticket_of(std::uint64_t client_id) const {
    return state_->ticket_of(client_id);
}

void Acceptor::adopt_ticket(std::uint64_t client_id, std::string_view tag) {
    state_->adopt_ticket(client_id, tag);
}

void Acceptor::unspend(std::uint64_t token_expiry, std::string_view tag) {
    state_->unspend({token_expiry, tag});
}

void Acceptor::change_key(const Key& key, double now) {
    state_->change_key(key, now);
}

void Acceptor::expire(double now, std::uint64_t unix_now) {
    state_->expire(now, unix_now);
}

std::size_t Acceptor::handshake_count() const {
    return state_->handshake_count();
}

std::size_t Acceptor::token_count() const {
    return state_->token_count();
}

}  // namespace ambit::netcode
