#pragma once

#include "server/places.hpp"
#include "server/saves/saves.hpp"

namespace island {

/// What the server knows of a player, besides their entity's properties.
struct Hero {
    ClientId client = 0;
    EntityId entity = 0;
    /// Where they last stood on the island. They return there from a dungeon, or on a later visit.
    Vec2 ashore;
    Bow bow;
    Tick next_chat = 0;
};

/// Takes each player from a saved character to an entity, and back.
class Heroes {
public:
    /// New and fainted players start in one of `camps`, which must not be empty.
    Heroes(Saves& saves, std::vector<const MapObject*> camps)
        : saves_(saves), camps_(std::move(camps)) {}

    /// Starts to load the character. `tick` accepts or refuses the client when that is done.
    void load(ClientId client) { loading_[client] = saves_.load(client); }
    EntityId spawn(World& world, ClientId client);
    /// Saves the character, if the client got as far as having an entity.
    void quit(World& world, ClientId client);
    void tick(World& world);

    [[nodiscard]] Hero& of(ClientId client) { return heroes_.at(client); }

private:
    void admit(World& world, ClientId client, Saves::Loading& loading);
    Vec2 place_in_camp(World& world) const;

    Saves& saves_;
    std::vector<const MapObject*> camps_;
    std::map<ClientId, Saves::Loading> loading_;
    std::map<ClientId, std::optional<Character>> loaded_;
    std::map<ClientId, Hero> heroes_;
};

}  // namespace island
