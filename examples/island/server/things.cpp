#include "server/things.hpp"

namespace island {

std::string pack(const Thing& thing) {
    return std::visit([](const auto& state) { return std::string(bytes_of(state)); }, thing);
}

Thing unpack(std::string_view kind, std::string_view data) {
    if (kind == "player") {
        return from_bytes<Hero>(data).value();
    }
    if (kind == "party") {
        return from_bytes<Party>(data).value();
    }
    if (kind == "monster") {
        return from_bytes<Monster>(data).value();
    }
    if (kind == "grave") {
        return from_bytes<Grave>(data).value();
    }
    if (kind == "chest") {
        return from_bytes<Chest>(data).value();
    }
    if (kind == "door") {
        return from_bytes<Door>(data).value();
    }
    return from_bytes<Boat>(data).value();
}

Level::Level(World& world, SpaceId space, double monster_share) {
    const Map& map = *world.map(space);
    for (const MapObject* object : map.objects_of("door")) {
        const EntityId door = spawn_object(world, *object, space);
        things[door] = Door{object->id, world.add_wall(object->wall(space), door)};
    }
    for (const MapObject* object : map.objects_of("chest")) {
        things[spawn_object(world, *object, space)] = Chest{object->id};
    }
    for (const MapObject* object : map.objects_of("boat")) {
        things[spawn_object(world, *object, space)] = Boat{{object->centre, object->angle}};
    }
    for (const MapObject* area : map.objects_of("monsters")) {
        const double count = area->properties.number("count") * monster_share;
        for (auto left = std::lround(count); left > 0; --left) {
            things.insert(Monster::spawn(world, *area, space));
        }
    }
    for (const char* kind : {"jetty", "gate", "exit"}) {
        for (const MapObject* object : map.objects_of(kind)) {
            spawn_object(world, *object, space);
        }
    }
}

}  // namespace island
