#include "server/doors.hpp"

#include "server/refusal.hpp"
#include "server/things.hpp"

namespace island {

void Door::hear(World& world, Scene& scene, EntityId self, Verb /*verb*/, const Note& note) {
    if (wall) {
        world.remove_wall(*wall);
        wall.reset();
    } else {
        const SpaceId space = world.space_of(self);
        const MapObject& frame = world.map(space)->object(object);
        const Circle doorway{frame.centre, length(frame.size) / 2 + body_radius};
        const Search bodies{.kinds = {"player", "monster"}};
        refuse_if(world.find_nearest(doorway, space, bodies).has_value(),
                  "Someone is in the doorway.");
        wall = world.add_wall(frame.wall(space), self);
    }
    world.set(self, "open", !wall);
    world.reply(request_of(note));
    ++scene.totals["doors used"];
}

}  // namespace island
