#pragma once

#include "client_sim/bots/run/swarm.hpp"

namespace ambit::sim {

/// Datagrams that a server must ignore, in equal parts: noise; the bots' own, cut short, with a bit
/// changed, or just as they were; and requests with expired tokens. It has no socket of its own.
class Junk {
public:
    using Bytes = std::span<const std::uint8_t>;
    /// `slot` is the bot that the datagram was copied from, or that it might pass for.
    using Sender = std::function<void(std::size_t slot, Bytes, const Endpoint& to)>;

    /// If the swarm has a key, the expired tokens are minted with it. If not, they are the bots'
    /// own with the date changed.
    Junk(double per_second, const SwarmOptions& swarm, std::uint64_t unix_now);

    /// Throws std::invalid_argument for an address off this machine.
    static void require_loopback(const Endpoint& server);

    /// Takes note of what a bot has sent. Junk goes only where they do; throws if that is not
    /// loopback.
    void overhear(std::size_t slot, Bytes datagram, const Endpoint& to);

    /// Makes what is due since the last call, but for no more than a tenth of a second.
    void make(double now, const Sender& send);

private:
    using Datagram = std::vector<std::uint8_t>;

    /// A bot's latest of each kind.
    struct Overheard {
        Datagram request;
        Datagram response;
        Datagram payload;
        Endpoint to;
    };

    void make_one(const Overheard& bot);

    double per_second_;
    std::uint64_t unix_now_;
    Random random_;
    std::vector<Overheard> overheard_;
    std::vector<Datagram> expired_;
    std::optional<double> last_time_;
    double owed_ = 0;
    Datagram made_;
};

}  // namespace ambit::sim
