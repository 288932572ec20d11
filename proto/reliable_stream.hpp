#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ambit::wire {
class Stream;
}

namespace ambit::protocol {

/// One end of a pair of streams that carry whole messages, once each and in order, in datagrams
/// that may be lost, repeated or reordered.
class ReliableStream {
public:
    static constexpr std::size_t segment_bytes = 400;
    /// Segments in flight, which is as many as one acknowledgement can describe.
    static constexpr std::uint64_t window = 64;
    /// What may wait to be sent: eight of the largest messages.
    static constexpr std::size_t max_backlog_bytes = 8 * 66'000;

    /// All that another process needs in order to carry this end on.
    struct Contents {
        std::string unsent;
        std::uint64_t delivered = 0;
        std::uint64_t first_in_flight = 0;
        std::vector<std::string> in_flight;
        std::map<std::uint64_t, std::string> early;
        std::uint64_t received = 0;
        std::string incoming;
    };
    [[nodiscard]] Contents contents() const;
    /// Empty if they are beyond a stream's limits.
    static std::optional<ReliableStream> from(Contents contents, double now);

    /// False, with nothing queued, if the backlog would be too large.
    [[nodiscard]] bool send(std::string_view message);

    /// Whether `write` would have anything to say.
    [[nodiscard]] bool is_due(double now, double round_trip_s) const;
    [[nodiscard]] bool has_segments_due(double now, double round_trip_s) const;
    /// Adds acknowledgements, and the segments that are due, in at most `room` bytes with the
    /// field's own framing. Returns how many it used.
    std::size_t write(wire::Stream& out, std::size_t room, double now, double round_trip_s);

    /// False if the peer has broken the rules, after which the stream is of no use.
    [[nodiscard]] bool read(const wire::Stream& in);
    /// The next whole message. Call it until it is empty after each `read`.
    std::optional<std::string> receive();
    /// Whether the peer announced a message beyond the limit.
    [[nodiscard]] bool is_broken() const { return broken_; }

    /// Bytes that the peer has not acknowledged.
    [[nodiscard]] std::size_t backlog() const { return queued_ - delivered_; }
    /// Those of them that have not been in a packet yet.
    [[nodiscard]] std::size_t unsent() const { return unsent_.size() - unsent_from_; }
    /// Positions in the stream: the end of the last message, and of what the peer has read.
    [[nodiscard]] std::uint64_t queued() const { return queued_; }
    [[nodiscard]] std::uint64_t delivered() const { return delivered_; }

    /// While someone is waiting for the stream, its last few segments are sent twice, since each
    /// loss would cost them a round trip.
    void set_hurried(bool hurried) { is_hurried_ = hurried; }

private:
    struct Segment {
        std::string data;
        double sent_at = 0;
        bool acknowledged = false;
        bool repeats_soon = false;
    };

    static bool is_overdue(const Segment& segment, double now, double round_trip_s);
    [[nodiscard]] bool is_nearly_done(bool is_resend) const;

    std::string unsent_;
    std::size_t unsent_from_ = 0;
    std::uint64_t queued_ = 0;
    std::uint64_t delivered_ = 0;
    std::vector<Segment> in_flight_;
    std::uint64_t first_in_flight_ = 0;

    std::map<std::uint64_t, std::string> early_;
    std::uint64_t received_ = 0;
    std::string incoming_;
    std::size_t incoming_from_ = 0;
    int acknowledgements_due_ = 0;
    bool broken_ = false;
    bool is_hurried_ = false;
};

}  // namespace ambit::protocol
