#pragma once

#include "server/inspector/questions/blocking_wall.hpp"
#include "server/inspector/questions/identity.hpp"

#include <string>

namespace ambit::inspector {

struct Why {
    struct Heights {
        float entity = 0;
        /// This and the rest are of the nearest view.
        float viewpoint = 0;
        ViewMeasure measure = ViewMeasure::column;
        /// For a cylinder, the one that applies to the pair.
        float half_height = 0;
    };
    /// The handoff that brought the observer to this node.
    struct Arrival {
        Tick tick = 0;
        ClusterRecord::Node from;
        bool is_restored = false;
    };
    /// The pair's last change on the nodes that had the observer before.
    struct Earlier {
        ClusterRecord::Node node;
        journal::PairHistory history;
    };
    /// The entity as its owner had it, if this node had no ghost of it.
    struct Elsewhere {
        Identity identity;
        SpaceId space = 0;
        Vec2 position;
    };
    struct OtherNodes {
        std::optional<Arrival> arrival;
        std::optional<Earlier> earlier;
        std::optional<Elsewhere> elsewhere;
    };

    Tick tick = 0;
    UtcTime time;
    ObserverId observer = 0;
    EntityId entity = 0;
    /// Empty if the observer has no client.
    std::string client_id;
    /// Whether the entity was in the set.
    bool visible = false;
    /// The deciding rule as the log spells it; or "no_such_entity"; or "unexplained" if the rules
    /// and the recorded set disagree.
    std::string reason;
    /// From the nearest viewpoint, and that view's radius for the pair. Not finite if unknown.
    float distance = 0;
    float radius = 0;
    /// Both of that view's radii for the pair.
    Radii radii;
    /// The answer for people. Players' names are quoted in it.
    std::string sentence;
    journal::PairHistory history;
    /// Set if the entity was in the set but overdue at the client.
    std::optional<Holdup> undelivered;
    std::optional<LinkRecord> link;
    /// Empty if both heights are 0 and the view is a column, as in a flat game.
    std::optional<Heights> heights;
    /// For an entity that is occluded where there are heights, the first wall in the way.
    std::optional<BlockingWall> wall;
    /// It is in the set, although walls now hide it.
    bool lingering = false;
    /// Set if nothing at all was reaching the client.
    std::optional<Outage> outage;
    /// The tick that positions, rules and values are from.
    Tick sampled_tick = 0;
    Identity subject;
    NearbyEvents events;
    /// In a cluster, the node that had the observer.
    std::optional<ClusterRecord::Node> node;
    /// `arrival` and `earlier` are set only if the pair has not changed since the handoff.
    OtherNodes others;
};

[[nodiscard]] std::string_view outage_name(Outage outage);

/// Why an entity was or was not in a set, at the tick where `replay` stands. Throws
/// std::invalid_argument if there was no such observer. `others` is what the caller knows from the
/// other nodes' runs.
[[nodiscard]] Why ask_why(const journal::Recording& recording, const journal::Replay& replay,
                          ObserverId observer, EntityId entity, Why::OtherNodes others = {});

}  // namespace ambit::inspector
