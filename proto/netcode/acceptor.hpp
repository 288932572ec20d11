#pragma once

#include "proto/netcode/session.hpp"

#include <functional>
#include <memory>

namespace ambit::netcode {

/// A client that asks for a place.
struct Applicant {
    Peer peer;
    std::uint64_t client_id = 0;
    std::uint64_t token_expiry = 0;
};

/// For a client id that is connected already, the answer is `available` (a takeover, even on a
/// full server) if the applicant's token expires no earlier than that connection's.
enum class Room : std::uint8_t { available, full, superseded };

/// What to do about a ticket whose client this server knows nothing of.
enum class Stranger : std::uint8_t { deny, ignore, answer };

struct AcceptorOptions {
    std::uint64_t protocol_id = 0;
    Key private_key{};
    /// A token must list one of these.
    std::vector<Address> public_addresses;
    /// When the server started, in Unix seconds. A token from an earlier second is refused, since
    /// an earlier run may have spent it. A token's age is worked out from its expiry and the
    /// lifetime that it states, or else this one.
    std::uint64_t started_unix = 0;
    std::uint32_t token_lifetime_s = 60;
    /// Past either limit a request is ignored; nothing is evicted.
    std::size_t max_handshakes = 4096;
    /// Unexpired tokens that have been presented, at about 130 bytes each.
    std::size_t max_tokens = 262144;
    /// Asked at a request, and again at its response. It must change nothing. If unset, there is
    /// always room.
    std::function<Room(const Applicant&)> room;
    /// Whether this client's connection is still being heard. While it is, its ticket is not
    /// answered, so that a short outage does not cost the connection. May be unset.
    std::function<bool(std::uint64_t client_id)> is_heard;
    /// In a cluster, such a ticket may be another server's. If unset, it is denied.
    std::function<Stranger(std::uint64_t client_id)> meet_stranger;
};

/// A client that has completed its handshake. The caller ends any live connection with this peer
/// or client id, and sends a keep-alive now and before each payload until the session has opened a
/// packet.
struct Accepted {
    Session session;
    std::uint64_t client_id = 0;
    UserData user_data{};
    std::uint64_t token_expiry = 0;
    /// The token's. If negative, the token asks for no timeout.
    std::int32_t timeout_s = 0;
    /// Tells its token from any other.
    std::string token_tag;
};

/// What came of one datagram: a reply (a challenge), a connection, a refusal, or a refusal with a
/// reply (a denial).
struct Outcome {
    Refusal refusal = Refusal::none;
    /// To send to the peer, unless empty. Smaller than the datagram; valid until the next call.
    ByteView reply;
    std::optional<Accepted> connection;
};

/// The server's side of the handshake. Live connections are the caller's. For one thread at a time.
class Acceptor {
public:
    /// A client that restarts on its port may leave handshakes behind. A response is tried against
    /// each, so they are few.
    static constexpr std::size_t max_handshakes_per_peer = 4;
    /// A request that is forged is tried against each, so these are few too.
    static constexpr std::size_t max_old_keys = 8;

    /// Throws std::invalid_argument if there is no public address.
    explicit Acceptor(AcceptorOptions options);
    Acceptor(Acceptor&&) noexcept;
    Acceptor& operator=(Acceptor&&) noexcept;
    ~Acceptor();

    /// Takes any datagram for which `is_handshake` holds, even from the address of a live
    /// connection. `now` is in seconds from any origin, and never falls.
    Outcome receive(const Peer& from, ByteView datagram, double now, std::uint64_t unix_now);

    /// A token for this run of this server, good any number of times until `void_ticket` or the
    /// client's next ticket.
    [[nodiscard]] ConnectToken issue_ticket(std::uint64_t client_id, std::int32_t timeout_s);
    void void_ticket(std::uint64_t client_id);

    /// Has tickets sealed with a key that other servers share, and takes tokens that name any of
    /// these addresses and were minted since `started_unix`.
    void share(const Key& ticket_key, std::vector<Address> addresses, std::uint64_t started_unix);
    /// The tag of the client's ticket, or empty; and the way to honour another server's.
    [[nodiscard]] std::string ticket_of(std::uint64_t client_id) const;
    void adopt_ticket(std::uint64_t client_id, std::string_view tag);
    /// Lets a token that was only sent on to another server be used here again.
    void unspend(std::uint64_t token_expiry, std::string_view tag);

    /// The key that it replaces stays good for a token's lifetime.
    void change_key(const Key& key, double now);

    /// Forgets timed-out handshakes and expired tokens. `receive` does so too; call this to keep
    /// the counts true while nothing arrives.
    void expire(double now, std::uint64_t unix_now);

    [[nodiscard]] std::size_t handshake_count() const;
    [[nodiscard]] std::size_t token_count() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace ambit::netcode
