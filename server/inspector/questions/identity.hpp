#pragma once

#include "server/journal/recording/recording.hpp"

// What the recording knows of an entity besides its place: what it is, and what the game said of
// it.

namespace ambit::inspector {

struct Identity {
    EntityId entity = 0;
    /// Each is empty if it has none.
    std::string kind;
    /// That of the client that controls it, or else its own value "name".
    std::string name;
    std::string client_id;
    /// In radians.
    std::optional<float> heading;
    journal::Values values;
    /// In a cluster, the node that owns it, and whether that is another than the one that recorded
    /// this.
    std::optional<ClusterRecord::Node> owner;
    bool is_ghost = false;

    /// Such as `entity 43 (player "bot72")`. Text from players is quoted and escaped.
    [[nodiscard]] std::string in_words() const;
};

/// Only the id is filled in if there is no such entity.
[[nodiscard]] Identity identify(const journal::RunState& state, EntityId entity);
/// Such as `observer 62 ("bot62")`.
[[nodiscard]] std::string observer_in_words(const journal::RunState& state, ObserverId observer);

/// Its name is empty if the cluster does not list it, as once it has died.
[[nodiscard]] ClusterRecord::Node node_in(const ClusterRecord& cluster, std::uint32_t number);
/// The node that recorded the state; empty for a server alone.
[[nodiscard]] std::optional<ClusterRecord::Node> own_node(const journal::RunState& state);
/// Such as `node 2 ("east")`.
[[nodiscard]] std::string node_in_words(const ClusterRecord::Node& node);

/// Bare if it is one plain word, and otherwise quoted.
[[nodiscard]] std::string word(std::string_view text);

struct TimedEvent {
    Tick tick = 0;
    UtcTime time;
    EventRecord event;
};

/// The game's own events that bear on an answer.
struct NearbyEvents {
    static constexpr std::size_t most = 10;
    static constexpr double seconds_before = 5;

    /// The latest, oldest first.
    std::vector<TimedEvent> latest;
    std::size_t count = 0;
};

/// Those of the seconds up to `tick` that were sent to the observer, or are about the entities.
[[nodiscard]] NearbyEvents events_up_to(const journal::Recording& recording, Tick tick,
                                        std::optional<ObserverId> observer,
                                        std::vector<EntityId> entities);

}  // namespace ambit::inspector
