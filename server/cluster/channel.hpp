#pragma once

#include "proto/cluster.pb.h"

#include <cmath>
#include <deque>
#include <functional>
#include <map>
#include <optional>

namespace ambit::cluster {

/// Carries frames to and from one other node, once each and in order, over a bus that may lose,
/// delay or repeat its messages.
class Channel {
public:
    /// The most that may be waiting, in either direction.
    static constexpr std::size_t max_backlog_bytes = 256 << 20;

    /// `patience_s` is how long an acknowledgement may take.
    explicit Channel(double patience_s) : patience_s_(patience_s) {}

    void send(std::string frame);
    /// Calls `emit` for each packet that is due. It has all but its `life` and `from`.
    void write(double now, const std::function<void(mesh::Packet&)>& emit);

    /// Takes the pieces out of the packet.
    void read(mesh::Packet& packet, double now);
    std::optional<std::string> receive();

    /// Anything from the node, such as its status, shows that the bus works.
    void note_heard(double now) { last_heard_ = now; }
    [[nodiscard]] bool is_heard(double now) const;
    /// Whether the node has acknowledged all that it should have by now.
    [[nodiscard]] bool is_prompt(double now) const;
    [[nodiscard]] std::size_t backlog() const { return backlog_; }

private:
    struct Piece {
        std::string data;
        bool is_last = false;
        std::optional<double> first_sent;
        double last_sent = 0;
    };

    double patience_s_;
    double last_heard_ = -HUGE_VAL;
    std::deque<Piece> unacknowledged_;
    std::uint64_t acknowledged_ = 0;
    std::size_t backlog_ = 0;

    /// Those that have arrived and not been taken, by number.
    std::map<std::uint64_t, Piece> arrived_;
    std::size_t arrived_bytes_ = 0;
    std::uint64_t received_ = 0;
    std::string partial_;
    bool owes_acknowledgement_ = false;
};

}  // namespace ambit::cluster
