#pragma once

#include "client_sim/bots/referee/referee.hpp"
#include "client_sim/bots/wiretap.hpp"
#include "client_sim/link/link.hpp"

namespace ambit::sim {

/// What the bots have been sent, added up.
struct Traffic {
    /// UDP payload, before the link's loss.
    std::uint64_t bytes = 0;
    /// Entities in view, times the server's ticks.
    std::uint64_t entity_ticks = 0;
    std::uint64_t client_ticks = 0;
    double view_delay_s = 0;
    /// The most that one bot was sent in ten tenths of a second in a row.
    std::uint64_t peak_bytes_per_second = 0;
    /// When any bot was last sent anything.
    double last_arrival = 0;
    std::uint64_t handoffs = 0;
};

/// How long the bots have had to wait.
struct Waits {
    /// From a bot's creation until it is in play.
    Percentiles join_s{0.001};
    /// Sampled ten times a second from each bot in play. A bot's first seconds are kept apart,
    /// since the server is still finding out what its link can carry.
    Percentiles early_round_trip_ms{1};
    Percentiles later_round_trip_ms{1};
    /// From the link going down until the bot is in play on a new connection.
    Percentiles resume_s{0.001};
    /// The resumes after which the bot controlled the entity that it had before.
    std::uint64_t resumed_to_own_entity = 0;
    /// From the last snapshot before a link went down until the bot was in play again.
    double longest_outage_s = 0;

    [[nodiscard]] const Percentiles& round_trip_ms() const {
        return later_round_trip_ms.count() != 0 ? later_round_trip_ms : early_round_trip_ms;
    }
};

/// A real client behind a bad link. Like the client, it has no socket or clock of its own.
class Bot {
public:
    using Sender = std::function<void(std::span<const std::uint8_t>, const Destination&)>;

    /// What the bots of a run have in common. It must outlive them.
    struct Shared {
        const GameRules& rules;
        LinkConditions& link;
        /// May be null.
        Referee* referee = nullptr;
        Traffic traffic;
        Waits waits;
    };

    Bot(Shared& shared, std::unique_ptr<Player> player, std::string_view token,
        std::string_view name, std::uint64_t seed, double now);
    Bot(const Bot&) = delete;
    Bot& operator=(const Bot&) = delete;
    ~Bot();

    /// A datagram has reached the near end of the link.
    void arrive(std::span<const std::uint8_t> datagram, double now);
    void step(double now, const Sender& send);
    [[nodiscard]] double next_deadline() const;

    [[nodiscard]] Client& client() { return client_; }
    [[nodiscard]] Player& player() { return *player_; }
    [[nodiscard]] Wiretap& wiretap() { return wiretap_; }
    [[nodiscard]] std::size_t referee_number() const { return referee_number_; }
    /// How often it has come back into play on a new connection.
    [[nodiscard]] std::size_t resumes() const { return resumes_; }

private:
    struct Outage {
        double silent_since;
        double down_since;
        bool has_left_play = false;
    };

    void receive(std::span<const std::uint8_t> datagram, double now);
    void note_outage(double now);
    void note_entity();
    void note_waits(double now);

    Shared& shared_;
    std::unique_ptr<Player> player_;
    Client client_;
    Wiretap wiretap_;
    Link link_;
    std::size_t referee_number_ = 0;
    double last_time_;
    double created_at_;
    std::optional<double> joined_at_;
    double next_sample_at_ = 0;
    double snapshot_at_ = 0;
    std::optional<Outage> outage_;
    std::size_t resumes_ = 0;
    /// The last that it controlled, and how often it has resumed since.
    EntityId entity_ = 0;
    std::size_t resumes_without_entity_ = 0;
    std::int64_t tenth_ = 0;
    std::array<std::uint32_t, 10> bytes_by_tenth_{};
    std::uint32_t bytes_in_second_ = 0;
};

}  // namespace ambit::sim
