#pragma once

#include "server/notes.hpp"
#include "server/places.hpp"

namespace island {

struct Scene;

/// A player's entity. It is always on the same node as its client.
struct Hero {
    void tick(World& world, Scene& scene, EntityId self);
    /// Each of these answers the request, or passes it on in a note, or throws a `Refusal`.
    void ask(World& world, Scene& scene, EntityId self, const Request& request);
    void hear(World& world, Scene& scene, EntityId self, Verb verb, const Note& note);

    /// Leaves the present party for that one or, with 0, for a new one.
    void change_party(World& world, Scene& scene, EntityId self, EntityId party);

    /// Where they last stood on the island. They return there from a dungeon, or on a later visit.
    Vec2 ashore;
    Bow bow;
    Tick next_chat = 0;
    Tick ticks_since_party_spoke = 0;
    /// A request for the helm waits here until the player and the boat are on one node.
    std::optional<RequestId> helm_request;

private:
    void use(World& world, Scene& scene, EntityId thing, const Note& note) const;
};

EntityId party_of(const World& world, EntityId player);

}  // namespace island
