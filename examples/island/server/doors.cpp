#include "server/doors.hpp"

#include "server/refusal.hpp"

namespace island {

Doors::Doors(World& world, SpaceId space) : space_(space) {
    for (const MapObject* object : world.map(space)->objects_of("door")) {
        doors_[spawn_object(world, *object, space)] = {object, world.add_wall(object->wall(space))};
    }
}

void Doors::toggle(World& world, EntityId id) {
    Door& door = doors_.at(id);
    if (door.wall) {
        world.remove_wall(*door.wall);
        door.wall.reset();
    } else {
        const Circle doorway{door.object->centre, length(door.object->size) / 2 + body_radius};
        const Search bodies{.kinds = {"player", "monster"}};
        refuse_if(world.find_nearest(doorway, space_, bodies).has_value(),
                  "Someone is in the doorway.");
        door.wall = world.add_wall(door.object->wall(space_));
    }
    world.set(id, "open", !door.wall);
}

}  // namespace island
