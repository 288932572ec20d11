#include "server/saves/characters.hpp"

#include "server/inventory.hpp"
#include "server/things.hpp"

#include <iostream>

namespace island {

void Characters::spawn(World& world, Scene& scene, ClientId client) {
    const std::optional<Character> saved = std::move(loaded_.extract(client).mapped());
    Vec2 place = saved ? Vec2{saved->x(), saved->y()} : Vec2{};
    if (!saved || !world.bounds().contains(place) || world.walls().overlaps({place, 0})) {
        place = place_in_any(world, scene.camps);
    }
    const EntityId player = world.spawn_for(client, {.kind = "player", .position = place});
    world.set_views(client, {camera(player)});
    world.set(player, "health", saved ? saved->health() : full_health);
    if (saved) {
        Inventory(world, player).load(*saved);
    }
    Hero hero{.ashore = place};
    hero.change_party(world, scene, player, 0);
    scene.things[player] = hero;
    playing_.insert(client);
}

void Characters::save(World& world, EntityId player, Vec2 ashore) {
    Character character;
    character.set_x(ashore.x);
    character.set_y(ashore.y);
    character.set_health(static_cast<std::uint32_t>(world.get(player, "health").number));
    Inventory(world, player).save(character);
    saves_.save(world.controller_of(player).value(), character);
}

void Characters::tick(World& world, Scene& scene) {
    for (const ClientId client : playing_) {
        // Its entity was in a dungeon that a crash has undone.
        if (!world.entity_of(client) && !loading_.contains(client)) {
            load(client);
            ++scene.totals["players reloaded"];
        }
    }
    for (auto& [client, loading] : loading_) {
        if (loading.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
            admit(world, scene, client, loading);
        }
    }
    std::erase_if(loading_, [](const auto& entry) { return !entry.second.valid(); });
}

void Characters::forget(ClientId client) {
    loading_.erase(client);
    loaded_.erase(client);
    playing_.erase(client);
}

void Characters::admit(World& world, Scene& scene, ClientId client, Saves::Loading& loading) {
    try {
        loaded_[client] = loading.get();
    } catch (const std::exception& error) {
        // To start them afresh would overwrite a save that might yet be mended.
        std::cerr << error.what() << '\n';
        world.refuse(client, "Your character cannot be loaded.");
        return;
    }
    if (playing_.contains(client)) {
        spawn(world, scene, client);
    } else {
        world.accept(client);
    }
}

}  // namespace island
