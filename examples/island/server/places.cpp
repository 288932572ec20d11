#include "server/places.hpp"

namespace island {

Vec2 place_in(World& world, const MapObject& area, SpaceId space) {
    for (int tries = 0; tries < 20; ++tries) {
        const Vec2 place = area.centre + Vec2{area.size.x * world.random(-0.5F, 0.5F),
                                              area.size.y * world.random(-0.5F, 0.5F)};
        if (!world.walls().overlaps({place, body_radius}, space) &&
            !nearest_player(world, {place, 2.2F * body_radius}, space)) {
            return place;
        }
    }
    return area.centre;
}

Vec2 place_in_any(World& world, std::span<const MapObject* const> areas) {
    const auto pick = static_cast<std::size_t>(world.random(0, static_cast<float>(areas.size())));
    return place_in(world, *areas[pick % areas.size()], outdoors);
}

EntityId spawn_object(World& world, const MapObject& object, SpaceId space) {
    return world.spawn({.kind = object.class_name,
                        .position = object.centre,
                        .heading = object.angle,
                        .rules = {.space = space}});
}

EntityId spawn_hidden(World& world, std::string_view kind, Vec2 place, SpaceId space) {
    return world.spawn(
        {.kind = kind, .position = place, .rules = {.space = space, .only_for = Audience::nobody}});
}

std::optional<EntityId> nearest_player(const World& world, const Circle& circle, SpaceId space) {
    static const Search players{.kinds = {"player"}};
    return world.find_nearest(circle, space, players);
}

bool are_within(const World& world, EntityId a, EntityId b, float metres) {
    return world.exists(a) && world.exists(b) && world.space_of(a) == world.space_of(b) &&
           distance(world.position_of(a), world.position_of(b)) <= metres;
}

}  // namespace island
