#pragma once

#include "server/inspector/questions/identity.hpp"
#include "server/inspector/questions/subject.hpp"

namespace ambit::inspector {

struct SetAnswer {
    Tick tick = 0;
    ObserverId observer = 0;
    /// Empty if the observer has no client.
    std::string client_id;
    /// As of the end of the tick, sorted.
    std::vector<EntityId> entities;
    /// Those of them that were overdue at the client. Only the recording knows.
    std::vector<EntityId> undelivered;
    bool from_recording = false;
    /// One for each of `entities`. Empty if all are 0, or if the answer is from the log.
    std::vector<float> heights;
    /// Empty if the log does not tell it.
    std::optional<UtcTime> time;
    /// In a cluster, the node that had the observer.
    std::optional<ClusterRecord::Node> node;

    // Only the recording knows the rest.
    /// The client's.
    std::string name;
    /// One for each of `entities`.
    std::vector<Identity> members;
    NearbyEvents events;
    Tick sampled_tick = 0;
};

/// From the recording, or from the log where that has no such tick. Throws std::invalid_argument if
/// neither has, or if there was no such observer.
[[nodiscard]] SetAnswer ask_set(const std::filesystem::path& run, const Who& who, const When& when,
                                const Progress& progress = {});

/// From the log alone.
[[nodiscard]] SetAnswer ask_logged_set(const std::filesystem::path& run, const Who& who, Tick tick,
                                       const Progress& progress = {});

}  // namespace ambit::inspector
