#pragma once

#include "server/saves/saves.hpp"

#include <ambit/world/world.hpp>

#include <set>

namespace island {

struct Scene;

/// Takes each of this node's clients from a saved character to an entity, and back.
class Characters {
public:
    explicit Characters(Saves& saves) : saves_(saves) {}

    /// Starts to load the character. `tick` accepts or refuses the client when that is done.
    void load(ClientId client) { loading_[client] = saves_.load(client); }
    void spawn(World& world, Scene& scene, ClientId client);
    void save(World& world, EntityId player, Vec2 ashore);
    void tick(World& world, Scene& scene);

    /// The client has come from another node, where it was in play.
    void adopt(ClientId client) { playing_.insert(client); }
    /// It has quit, or gone to another node.
    void forget(ClientId client);

private:
    void admit(World& world, Scene& scene, ClientId client, Saves::Loading& loading);

    Saves& saves_;
    std::map<ClientId, Saves::Loading> loading_;
    std::map<ClientId, std::optional<Character>> loaded_;
    std::set<ClientId> playing_;
};

}  // namespace island
