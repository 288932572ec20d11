#pragma once

#include <ambit/client_net/network.hpp>

#include <chrono>
#include <vector>

namespace ambit {

/// A channel to several servers, made of one channel to each. A client in a cluster talks to two
/// nodes during a handoff, and to three while it resumes.
class Switchboard final : public Channel {
public:
    /// Beyond this, the line that has been idle longest is closed.
    static constexpr std::size_t max_lines = 5;
    static constexpr std::chrono::seconds max_idle{5};

    /// Whether one line serves both destinations.
    using Match = bool (*)(const Destination&, const Destination&);
    /// Throws std::invalid_argument for a destination that cannot be dialled.
    using Opener = std::function<std::unique_ptr<Channel>(const Destination&)>;

    Switchboard(Match match, Opener opener) : match_(match), opener_(std::move(opener)) {}

    /// Opens a line, unless there is one already, and closes those that are idle.
    void select(const Destination& to, std::chrono::steady_clock::time_point now);

    void send(std::span<const std::uint8_t> datagram, const Endpoint& to) override {
        send_to(datagram, {to});
    }
    void send_to(std::span<const std::uint8_t> datagram, const Destination& to) override;
    /// That of the line which was used last.
    [[nodiscard]] std::string failure() const override;

private:
    struct Line {
        Destination to;
        /// Null if it cannot be dialled.
        std::unique_ptr<Channel> channel;
        std::chrono::steady_clock::time_point used_at;
    };

    Match match_;
    Opener opener_;
    /// In the order of their last use.
    std::vector<Line> lines_;
};

}  // namespace ambit
