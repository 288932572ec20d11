#pragma once

#include "server/inspector/questions/identity.hpp"
#include "server/inspector/questions/subject.hpp"

namespace ambit::inspector {

struct UnseenQuestion {
    Who who;
    Tick first_tick = 0;
    Tick last_tick = UINT64_MAX;
    /// Empty for all.
    std::vector<std::string> kinds;
};

/// Who was near a client and not on its screen.
struct Unseen {
    /// One entity, for one cause.
    struct Case {
        /// With the values that it had when nearest.
        Identity identity;
        /// One of the log's reasons; or "budget", "lost_link", "loading", "no_ghost",
        /// "frozen_ghost" or "unexplained".
        std::string cause;
        double seconds = 0;
        /// How many separate stretches those seconds are in.
        std::uint32_t spells = 0;
        Tick first_tick = 0;
        Tick last_tick = 0;
        UtcTime first_time;
        UtcTime last_time;
        /// In the plane, from the client's nearest viewpoint.
        float nearest = 0;
        Tick nearest_tick = 0;
        UtcTime nearest_time;
        /// Its shots that hit the client's entity meanwhile.
        std::uint32_t hits = 0;
        /// The seconds, each divided by the square of the distance.
        double badness = 0;

        /// Such as "a wall hid it".
        [[nodiscard]] std::string_view because() const;
    };

    /// The ticks of the span for which one node had the client.
    struct NodeStay {
        ClusterRecord::Node node;
        Tick first_tick = 0;
        Tick last_tick = 0;
    };
    /// Those for which none had it, because its node had died.
    struct Death {
        ClusterRecord::Node node;
        ClusterRecord::Node restored_on;
        Tick first_tick = 0;
        Tick last_tick = 0;
        double seconds = 0;
    };

    /// Those of the client's latest visit in the span.
    ObserverId observer = 0;
    std::string client_id;
    std::string name;
    /// The part of the span in which the client was there.
    Tick first_tick = 0;
    Tick last_tick = 0;
    UtcTime first_time;
    UtcTime last_time;
    /// Of that part: how much is recorded, how much is thinned, and for how long nothing at all
    /// reached the client.
    double seconds = 0;
    double thinned_seconds = 0;
    double outage_seconds = 0;
    /// How much of the span the recording lacks, while the client may have been there.
    double unrecorded_seconds = 0;
    /// The kinds that were asked for, and that no entity had.
    std::vector<std::string> absent_kinds;
    /// Worst first: those that hit the client, and then by `badness`.
    std::vector<Case> cases;
    /// Only if all the nodes of a cluster were asked. `outage_seconds` includes the deaths.
    std::vector<NodeStay> stays;
    std::vector<Death> deaths;
};

struct RecordedVisit {
    const journal::Recording* recording = nullptr;
    journal::Visit visit;
};

/// Works out an `Unseen` a part at a time, for a caller that must not be away for long. The
/// recording must outlive it, and may be refreshed between the parts.
class UnseenSearch {
public:
    UnseenSearch(const journal::Recording& recording, const UnseenQuestion& question);
    /// Follows visits, in order, across the recordings of a cluster's nodes. None may be empty.
    UnseenSearch(std::vector<const journal::Recording*> recordings,
                 std::vector<RecordedVisit> visits, const UnseenQuestion& question);
    UnseenSearch(const UnseenSearch&) = delete;
    UnseenSearch& operator=(const UnseenSearch&) = delete;
    ~UnseenSearch();

    /// Reads ticks until they have held about `work` entities in all. False once it has finished.
    bool advance(std::size_t work);
    /// From 0 to 1.
    [[nodiscard]] double share_done() const;
    /// Of the ticks read so far. Its `seconds` are 0 if the client was in none of them.
    [[nodiscard]] Unseen answer() const;
    /// Reads all the rest, and gives the answer.
    [[nodiscard]] Unseen finish(const Progress& progress);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Throws std::invalid_argument if the client was not there in the span.
[[nodiscard]] Unseen ask_unseen(const journal::Recording& recording, const UnseenQuestion& question,
                                const Progress& progress = {});

}  // namespace ambit::inspector
