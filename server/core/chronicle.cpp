#include "server/core/chronicle.hpp"

#include "proto/netcode/crypto.hpp"
#include "server/text/text.hpp"
#include "server/world/shots.hpp"

namespace ambit::core {
namespace {

/// A record keeps the bodies that a shot passed this close to, to show by how much it missed.
constexpr float near_miss_m = 1.5F;
constexpr std::size_t max_bystanders = 8;
/// A body that is further than this from where it was hit has been moved since.
constexpr float body_reach_m = 5;

/// Empty if it had no body at the moment at which the shot met it.
std::optional<JudgedBody> judged_body(const world::ReadOnlyWorld& world, const Shot& shot,
                                      EntityId entity) {
    const std::optional<Pose> pose = world::pose_for(world, shot, entity);
    if (world.slots.find(entity) == no_slot || !pose) {
        return std::nullopt;
    }
    const Moment moment = world::moment_for(world, shot, entity);
    JudgedBody body{entity, *pose};
    body.hit = std::ranges::count(shot.hits, entity, &Hit::entity) != 0;
    if (shot.shape3) {
        body.pose3 = world::pose3_for(world, shot, entity).value();
        body.hitboxes3 = world.history3.hitboxes_at(entity, moment);
    } else {
        const std::span<const Hitbox> hitboxes = world.history.hitboxes_at(entity, moment);
        body.hitboxes.assign(hitboxes.begin(), hitboxes.end());
    }
    return body;
}

/// A shot that is judged at the present and kills takes its victim out of the history, so that body
/// is read from the world. Empty if it has been moved too.
std::optional<JudgedBody> slain_body(const world::ReadOnlyWorld& world, const Shot& shot,
                                     const Hit& hit) {
    const Slot slot = world.slots.find(hit.entity);
    if (slot == no_slot || world.entities[slot].hittable ||
        distance(world.entities[slot].pose().position, hit.point) > body_reach_m) {
        return std::nullopt;
    }
    const Kind& kind = world.kind_of(slot);
    const Figure figure = world.entities[slot].motion.figure();
    JudgedBody body{.entity = hit.entity, .pose = world.entities[slot].pose(), .hit = true};
    if (shot.shape3) {
        const std::span<const Hitbox3> hitboxes = kind.hitboxes_of(figure);
        body.pose3 = kind.pose_of(figure);
        body.hitboxes3.assign(hitboxes.begin(), hitboxes.end());
    } else {
        body.hitboxes =
            figure.posture == 0 ? kind.hitboxes : kind.postures[figure.posture - 1].hitboxes;
    }
    return body;
}

void add_bodies(const world::ReadOnlyWorld& world, const Shot& shot, ShotRecord& record) {
    std::vector<Hit> near;
    const auto find_near = [&](auto wider) {
        std::visit([](auto& shape) { shape.radius += near_miss_m; }, wider);
        world::find_bodies(world, shot, wider, near);
    };
    shot.shape3 ? find_near(*shot.shape3) : find_near(shot.shape);
    std::size_t bystanders = 0;
    for (const Hit& hit : near) {
        std::optional<JudgedBody> body = judged_body(world, shot, hit.entity);
        if (body && (body->hit || ++bystanders <= max_bystanders)) {
            record.bodies.push_back(std::move(*body));
        }
    }
    for (const Hit& hit : shot.hits) {
        std::optional<JudgedBody> body = slain_body(world, shot, hit);
        if (body && std::ranges::count(record.bodies, hit.entity, &JudgedBody::entity) == 0) {
            record.bodies.push_back(std::move(*body));
        }
    }
}

RecordedValue recorded_form(const Value& value, const Property& property) {
    switch (property.type) {
    case PropertyType::flag:
        return value.flag();
    case PropertyType::text:
        return value.bytes;
    case PropertyType::bytes:
        return netcode::to_hex(
            {reinterpret_cast<const std::uint8_t*>(value.bytes.data()), value.bytes.size()});
    default:
        return value.number;
    }
}

void chronicle_spawn(EntityId entity, const Kind& kind, Journal& journal) {
    if (kind.hitboxes3.empty()) {
        journal.describe(entity, kind.name, kind.hitboxes);
    } else {
        journal.describe3(entity, kind.name, kind.hitboxes3);
    }
    for (const Property& property : kind.properties) {
        if (property.recorded && property.max_entries == 0) {
            journal.value(entity, property.name, recorded_form({}, property));
        }
    }
}

void chronicle_games_own(const world::News& news, Journal& journal) {
    for (const auto& [entity, property, key, value] : news.recorded_changes) {
        std::string name = property->name;
        if (key) {
            // Text is quoted, so that the key "7" is not taken for the key 7.
            name +=
                key->is_text ? "['" + key->text + "']" : "[" + std::to_string(key->number) + "]";
        }
        journal.value(entity, name,
                      value ? std::optional(recorded_form(*value, *property)) : std::nullopt);
    }
    for (const auto& [type, words, about, observer] : news.described_events) {
        constexpr std::size_t most = RecordedEvent::max_text_bytes;
        journal.event({type->name,
                       words.size() > most ? text::utf8_prefix(words, most) + "…" : words,
                       about != 0 ? std::optional(about) : std::nullopt,
                       observer != 0 ? std::optional(observer) : std::nullopt});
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
            .settings_toml = std::move(settings_toml),
            .recording_exact_share = settings.recording.exact_share};
}

void chronicle(const world::News& news, const world::ReadOnlyWorld& world, UtcTime time,
               std::vector<Placement>& moves, Journal& journal) {
    for (const world::News::Spawned& spawn : news.spawns) {
        if (const world::Entity& entity = world.entities[spawn.slot];
            entity.alive || entity.must_be_seen) {
            chronicle_spawn(spawn.entity, world.rules.kinds[spawn.kind], journal);
        }
    }
    for (const Slot slot : news.new_owners) {
        if (const world::Entity& entity = world.entities[slot];
            entity.alive || entity.must_be_seen) {
            journal.owner(entity.id, world.tenures[slot].deed.node);
        }
    }
    chronicle_games_own(news, journal);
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
        record.shape3 = shot.shape3;
        record.launched_by = shot.launched_by;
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
        if (!move.despawned && world.settings.recording.enabled) {
            journal.heading(move.entity, move.to.heading);
        }
    }
    journal.end_tick(news.tick, time, world.interest, moves);
}

void chronicle(Workspace& workspace, Journal* journal) {
    if (journal != nullptr) {
        for (const auto& [observer, entity, holdup] : workspace.undelivered) {
            journal->undelivered(observer, entity, holdup);
        }
        for (const auto& [observer, outage] : workspace.outages) {
            journal->outage(observer, outage);
        }
        for (const LinkRecord& link : workspace.links) {
            journal->link(link);
        }
    }
    workspace.undelivered.clear();
    workspace.outages.clear();
    workspace.links.clear();
}

}  // namespace ambit::core
