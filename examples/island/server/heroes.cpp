#include "server/heroes.hpp"

#include "server/inventory.hpp"

#include <iostream>

namespace island {

EntityId Heroes::spawn(World& world, ClientId client) {
    const std::optional<Character> saved = std::move(loaded_.extract(client).mapped());
    Vec2 place = saved ? Vec2{saved->x(), saved->y()} : Vec2{};
    if (!saved || !world.bounds().contains(place) || world.walls().overlaps({place, 0})) {
        place = place_in_camp(world);
    }
    const EntityId entity = world.spawn_for(client, {.kind = "player", .position = place});
    world.set_views(client, {camera(entity)});
    world.set(entity, "health", saved ? saved->health() : full_health);
    if (saved) {
        Inventory(world, entity).load(*saved);
    }
    heroes_[client] = {.client = client, .entity = entity, .ashore = place};
    return entity;
}

void Heroes::quit(World& world, ClientId client) {
    loading_.erase(client);
    loaded_.erase(client);
    if (const auto node = heroes_.extract(client)) {
        const Hero& hero = node.mapped();
        Character character;
        character.set_x(hero.ashore.x);
        character.set_y(hero.ashore.y);
        character.set_health(static_cast<std::uint32_t>(world.get(hero.entity, "health").number));
        Inventory(world, hero.entity).save(character);
        saves_.save(client, character);
    }
}

void Heroes::tick(World& world) {
    for (auto& [client, loading] : loading_) {
        if (loading.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
            admit(world, client, loading);
        }
    }
    std::erase_if(loading_, [](const auto& entry) { return !entry.second.valid(); });

    for (auto& [client, hero] : heroes_) {
        if (world.get(hero.entity, "health").number <= 0) {
            world.teleport(hero.entity, place_in_camp(world), outdoors);
            world.set(hero.entity, "health", full_health);
        }
        if (world.space_of(hero.entity) == outdoors && !world.carrier_of(hero.entity)) {
            hero.ashore = world.position_of(hero.entity);
        }
    }
}

void Heroes::admit(World& world, ClientId client, Saves::Loading& loading) {
    try {
        loaded_[client] = loading.get();
    } catch (const std::exception& error) {
        // To start them afresh would overwrite a save that might yet be mended.
        std::cerr << error.what() << '\n';
        world.refuse(client, "Your character cannot be loaded.");
        return;
    }
    world.accept(client);
}

Vec2 Heroes::place_in_camp(World& world) const {
    const auto pick = static_cast<std::size_t>(world.random(0, static_cast<float>(camps_.size())));
    return place_in(world, *camps_[pick % camps_.size()], outdoors);
}

}  // namespace island
