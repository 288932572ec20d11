#include "bots/senses.hpp"

namespace island {

std::optional<Sighting> nearest(const Client& client, std::string_view kind) {
    std::optional<Sighting> best;
    for (const Replica* entity : client.entities()) {
        if (entity->kind().name != kind || entity->id() == client.own()->entity ||
            (entity->kind().index_of("open") && entity->get("open").flag())) {
            continue;
        }
        if (const std::optional<Pose> pose = client.drawn_pose(entity->id())) {
            const float away = distance(pose->position, client.predicted().position);
            if (!best || away < best->distance) {
                best = {entity->id(), pose->position, away, away < reach_of(entity->kind()) - 1};
            }
        }
    }
    return best;
}

bool is_way_clear(const Client& client, Vec2 place, float short_by) {
    const Vec2 here = client.predicted().position;
    const Ray way{here, place - here, distance(here, place) - short_by, body_radius / 2};
    return way.length <= 0 || !client.walls().cast(way, client.space().id);
}

}  // namespace island
