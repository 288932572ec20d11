#include "server/core/chronicle.hpp"

#include "server/world/shots.hpp"

namespace ambit::core {
namespace {

/// A record keeps the bodies that a shot passed this close to, to show by how much it missed.
constexpr float near_miss_m = 1.5F;
constexpr std::size_t max_bystanders = 8;

void add_bodies(const world::ReadOnlyWorld& world, const Shot& shot, ShotRecord& record) {
    ShotShape wider = shot.shape;
    std::visit([](auto& shape) { shape.radius += near_miss_m; }, wider);
    std::vector<Hit> near;
    world::find_bodies(world, shot, wider, near);
    std::size_t bystanders = 0;
    for (const Hit& body : near) {
        const bool hit = std::any_of(shot.hits.begin(), shot.hits.end(),
                                     [&](const Hit& each) { return each.entity == body.entity; });
        const std::optional<Pose> pose = world::pose_for(world, shot, body.entity);
        if (world.slots.find(body.entity) != no_slot && pose &&
            (hit || ++bystanders <= max_bystanders)) {
            const std::span<const Hitbox> hitboxes =
                world.history.hitboxes_at(body.entity, world::moment_for(world, shot, body.entity));
            record.bodies.push_back({body.entity, *pose, {hitboxes.begin(), hitboxes.end()}, hit});
        }
    }
}

}  // namespace

JournalOptions journal_options(const Settings& settings, const Box& bounds,
                               std::string settings_toml) {
    return {.dir = settings.log.dir,
            .log = settings.log.enabled,
            .max_file_mb = settings.log.max_file_mb,
            .max_total_mb = settings.log.max_total_mb,
            .log_observers = settings.log.observers,
            .log_events = settings.log.events,
            .recording = settings.recording.enabled,
            .recording_max_total_mb = settings.recording.max_total_mb,
            .tick_rate = static_cast<double>(settings.server.tick_rate),
            .radii = {settings.interest.enter_radius, *settings.interest.leave_radius},
            .bounds = bounds,
            .settings_toml = std::move(settings_toml)};
}

void chronicle(const world::News& news, const world::ReadOnlyWorld& world, UtcTime time,
               std::vector<Placement>& moves, Journal& journal) {
    for (const world::News::Spawned& spawn : news.spawns) {
        if (const world::Entity& entity = world.entities[spawn.slot];
            entity.alive || entity.must_be_seen) {
            const Kind& kind = world.rules.kinds[spawn.kind];
            journal.describe(spawn.entity, kind.name, kind.hitboxes);
        }
    }
    for (const auto [id, space] : news.walls) {
        if (const Wall* wall = world.walls.find(id)) {
            journal.wall_added(id, *wall);
        } else {
            journal.wall_removed(id);
        }
    }
    for (const world::News::OpenedSpace& opened : news.opened) {
        journal.walls_shared(opened.space, opened.source, opened.map->name, opened.map->bounds);
    }
    for (const SpaceId space : news.closed) {
        journal.walls_unshared(space);
    }
    for (const auto& [id, weapon, shot] : news.shots) {
        ShotRecord record{id,         shot.shooter, shot.observer, weapon,       shot.space,
                          shot.shape, shot.claimed, shot.used,     shot.verdict, shot.reason};
        if (!shot.hits.empty()) {
            record.target = shot.hits[0].entity;
            record.hitbox = shot.hits[0].hitbox_name;
        }
        add_bodies(world, shot, record);
        journal.shot(std::move(record));
    }
    moves.clear();
    for (const world::News::Move& move : news.moves) {
        if (!move.despawned && move.to.position != move.from) {
            moves.push_back({move.entity, move.to.position});
        }
    }
    journal.end_tick(news.tick, time, world.interest, moves);
}

void chronicle(Workspace& workspace, Journal* journal) {
    if (journal != nullptr) {
        for (const auto& [observer, entity, holdup] : workspace.undelivered) {
            journal->undelivered(observer, entity, holdup);
        }
        for (const LinkRecord& link : workspace.links) {
            journal->link(link);
        }
    }
    workspace.undelivered.clear();
    workspace.links.clear();
}

}  // namespace ambit::core
