#include "proto/recording.pb.h"
#include "server/journal/log/log_lines.hpp"
#include "server/journal/projection.hpp"
#include "server/journal/recording/codec.hpp"
#include "server/journal/recording/record.hpp"

#include <stdexcept>

namespace ambit::journal {
namespace {

namespace pb = recording;

/// Fills a column with each id less the one before.
template <typename Items, typename IdOf = std::identity>
void encode_deltas(const Items& items, google::protobuf::RepeatedField<std::int64_t>& out,
                   IdOf id_of = {}) {
    out.Clear();
    out.Reserve(static_cast<int>(items.size()));
    std::uint64_t last = 0;
    for (const auto& item : items) {
        const std::uint64_t id = std::invoke(id_of, item);
        out.AddAlreadyReserved(static_cast<std::int64_t>(id - last));
        last = id;
    }
}

void encode(Vec2 point, pb::Point& out) {
    out.set_x(point.x);
    out.set_y(point.y);
}

void encode(Vec3 point, pb::Point3& out) {
    out.set_x(point.x);
    out.set_y(point.y);
    out.set_z(point.z);
}

void encode(const Pose3& pose, pb::Pose3& out) {
    encode(pose.position, *out.mutable_position());
    out.set_x(pose.rotation.x);
    out.set_y(pose.rotation.y);
    out.set_z(pose.rotation.z);
    out.set_w(pose.rotation.w);
}

void encode(Radii radii, pb::Radii& out) {
    out.set_enter(radii.enter);
    out.set_leave(radii.leave);
}

void encode(const Hitbox& hitbox, pb::Hitbox& out) {
    out.set_name(hitbox.name);
    encode(hitbox.centre, *out.mutable_centre());
    encode(hitbox.half_size, *out.mutable_half_size());
    out.set_radius(hitbox.radius);
    out.set_angle(hitbox.angle);
}

void encode(const Hitbox3& hitbox, pb::Hitbox3& out) {
    out.set_name(hitbox.name);
    encode(hitbox.pose, *out.mutable_pose());
    encode(hitbox.half_size, *out.mutable_half_size());
    out.set_radius(hitbox.radius);
}

void encode(const Frame::Entity& entity, pb::Entity& out) {
    const EntityRules& rules = entity.rules;
    out.set_id(entity.id);
    out.set_x(entity.position.x);
    out.set_y(entity.position.y);
    out.set_z(entity.z);
    out.set_space(rules.space);
    out.set_layers(rules.layers);
    if (rules.range) {
        encode(*rules.range, *out.mutable_range());
    }
    if (rules.owner) {
        out.set_owner(*rules.owner);
    }
    if (rules.group) {
        out.set_group(*rules.group);
    }
    out.set_always_for(static_cast<std::uint32_t>(rules.always_for));
    out.set_only_for(static_cast<std::uint32_t>(rules.only_for));
    if (rules.parent) {
        out.set_parent(*rules.parent);
    }
}

void encode(const Frame::WallEdit& edit, pb::WallEdit& out) {
    out.set_id(edit.id);
    out.set_removed(!edit.wall);
    if (edit.wall) {
        for (const Vec2 point : edit.wall->points) {
            out.add_points(point.x);
            out.add_points(point.y);
        }
        out.set_solid(edit.wall->solid);
        out.set_space(edit.wall->space);
        if (std::isfinite(edit.wall->base)) {
            out.set_base(edit.wall->base);
        }
        if (std::isfinite(edit.wall->top)) {
            out.set_top(edit.wall->top);
        }
    }
}

void encode(const Frame::ShareEdit& edit, pb::ShareEdit& out) {
    out.set_space(edit.space);
    out.set_removed(!edit.share);
    if (edit.share) {
        out.set_source(edit.share->source);
        out.set_map_name(edit.share->map_name);
        encode(edit.share->bounds.min, *out.mutable_bounds_min());
        encode(edit.share->bounds.max, *out.mutable_bounds_max());
    }
}

void encode(const View& view, pb::View& out) {
    if (view.follows) {
        out.set_follows(*view.follows);
    }
    encode(view.position, *out.mutable_position());
    encode(view.radii, *out.mutable_radii());
    out.set_shape(static_cast<std::uint32_t>(view.shape));
    out.set_aspect(view.aspect);
    encode(view.facing, *out.mutable_facing());
    out.set_enter_angle(view.enter_angle);
    out.set_leave_angle(view.leave_angle);
    out.set_measure(static_cast<std::uint32_t>(view.measure));
    out.set_z(view.z);
    if (view.half_height != Radii{}) {
        encode(view.half_height, *out.mutable_half_height());
    }
}

void encode(const Frame::Observer& observer, pb::Observer& out) {
    const ObserverRules& rules = observer.rules;
    out.set_id(observer.id);
    if (rules.self) {
        out.set_self(*rules.self);
    }
    for (const View& view : rules.views) {
        encode(view, *out.add_views());
    }
    out.set_space(rules.space);
    out.set_layers(rules.layers);
    out.mutable_groups()->Add(rules.groups.begin(), rules.groups.end());
    out.set_max_visible(rules.max_visible);
    out.set_filtered(rules.filtered);
    if (rules.sight_margin) {
        out.set_sight_margin(*rules.sight_margin);
    }
    if (rules.sight_stature != ObserverRules{}.sight_stature) {
        out.set_sight_stature(rules.sight_stature);
    }
}

void encode(const Frame::Set& set, pb::Set& out) {
    out.set_observer(set.observer);
    encode_deltas(set.entities, *out.mutable_entity_deltas());
}

void encode(const Frame::Presence& presence, pb::Presence& out) {
    out.set_observer(presence.observer);
    out.set_joined(presence.joined);
    out.set_client_id(presence.client_id);
    out.set_name(presence.name);
    out.set_reason(presence.reason);
}

void encode(const ClusterRecord& cluster, pb::Cluster& out) {
    out.set_world(cluster.world);
    out.set_life(cluster.life);
    out.set_node(cluster.node);
    out.set_is_paused(cluster.is_paused);
    for (const ClusterRecord::Node& node : cluster.nodes) {
        pb::Cluster::Node& added = *out.add_nodes();
        added.set_number(node.number);
        added.set_name(node.name);
    }
    for (const ClusterRecord::Region& region : cluster.regions) {
        pb::Cluster::Region& added = *out.add_regions();
        encode(region.bounds.min, *added.mutable_min());
        encode(region.bounds.max, *added.mutable_max());
        added.set_node(region.node);
    }
}

void encode(const Frame::Handoff& handoff, pb::Handoff& out) {
    out.set_observer(handoff.observer);
    out.set_from_node(handoff.from);
    out.set_to_node(handoff.to);
    out.set_restored(handoff.is_restored);
}

void encode(const LinkRecord& link, pb::Link& out) {
    out.set_observer(link.observer);
    out.set_rtt_ms(link.rtt_ms);
    out.set_loss(link.loss);
    out.set_bytes_per_second(link.bytes_per_second);
    out.set_starved(link.starved);
}

void encode_shape(const Ray& ray, pb::Shot& shot) {
    pb::Shot::Ray& out = *shot.mutable_ray();
    encode(ray.origin, *out.mutable_origin());
    encode(ray.direction, *out.mutable_direction());
    out.set_length(ray.length);
    out.set_radius(ray.radius);
}

void encode_shape(const Cone& cone, pb::Shot& shot) {
    pb::Shot::Cone& out = *shot.mutable_cone();
    encode(cone.apex, *out.mutable_apex());
    encode(cone.facing, *out.mutable_facing());
    out.set_half_angle(cone.half_angle);
    out.set_radius(cone.radius);
}

void encode_shape(const Circle& circle, pb::Shot& shot) {
    encode(circle.centre, *shot.mutable_circle()->mutable_centre());
    shot.mutable_circle()->set_radius(circle.radius);
}

void encode_shape(const Ray3& ray, pb::Shot& shot) {
    pb::Shot::Ray3& out = *shot.mutable_ray3();
    encode(ray.origin, *out.mutable_origin());
    encode(ray.direction, *out.mutable_direction());
    out.set_length(ray.length);
    out.set_radius(ray.radius);
}

void encode_shape(const Cone3& cone, pb::Shot& shot) {
    pb::Shot::Cone3& out = *shot.mutable_cone3();
    encode(cone.apex, *out.mutable_apex());
    encode(cone.facing, *out.mutable_facing());
    out.set_half_angle(cone.half_angle);
    out.set_radius(cone.radius);
}

void encode_shape(const Sphere& sphere, pb::Shot& shot) {
    encode(sphere.centre, *shot.mutable_sphere()->mutable_centre());
    shot.mutable_sphere()->set_radius(sphere.radius);
}

void encode_flat_fields(const ShotRecord& shot, pb::Shot& out) {
    out.set_id(shot.id);
    out.set_shooter(shot.shooter);
    if (shot.observer) {
        out.set_observer(*shot.observer);
    }
    out.set_weapon(shot.weapon);
    out.set_space(shot.space);
    std::visit([&](const auto& shape) { encode_shape(shape, out); }, shot.shape);
    out.set_claimed(shot.claimed);
    out.set_used(shot.used);
    out.set_verdict(shot.verdict);
    out.set_reason(shot.reason);
    if (shot.target) {
        out.set_target(*shot.target);
    }
    out.set_hitbox(shot.hitbox);
    if (shot.launched_by) {
        out.set_launched_by(*shot.launched_by);
    }
    for (const JudgedBody& body : shot.bodies) {
        pb::Shot::Body& judged = *out.add_bodies();
        judged.set_entity(body.entity);
        encode(body.pose.position, *judged.mutable_position());
        judged.set_heading(body.pose.heading);
        for (const Hitbox& hitbox : body.hitboxes) {
            encode(hitbox, *judged.add_hitboxes());
        }
        judged.set_hit(body.hit);
    }
}

void encode(const ShotRecord& shot, pb::Shot& out) {
    if (!shot.shape3) {
        encode_flat_fields(shot, out);
        return;
    }
    encode_flat_fields(with_flat_fields(shot), out);
    std::visit([&](const auto& shape) { encode_shape(shape, out); }, *shot.shape3);
    for (int i = 0; const JudgedBody& body : shot.bodies) {
        pb::Shot::Body& judged = *out.mutable_bodies(i++);
        encode(body.pose3, *judged.mutable_pose3());
        for (const Hitbox3& hitbox : body.hitboxes3) {
            encode(hitbox, *judged.add_hitboxes3());
        }
    }
}

void encode(const Frame::Undelivered& pair, pb::Undelivered& out) {
    out.set_observer(pair.observer);
    out.set_entity(pair.entity);
    out.set_holdup(static_cast<std::uint32_t>(pair.holdup));
}

void encode(const Frame::Unreached& unreached, pb::Outage& out) {
    out.set_observer(unreached.observer);
    out.set_cause(static_cast<std::uint32_t>(unreached.outage));
}

void encode(const EventRecord& event, pb::Event& out) {
    out.set_name(event.name);
    out.set_text(event.text);
    if (event.entity) {
        out.set_entity(*event.entity);
    }
    if (event.observer) {
        out.set_observer(*event.observer);
    }
}

void encode(const Frame::Phase& phase, pb::Phase& out) {
    out.set_name(phase.name);
    out.set_ms(phase.ms);
}

template <typename Item, typename Message>
void encode_all(const std::vector<Item>& items, google::protobuf::RepeatedPtrField<Message>& out) {
    for (const Item& item : items) {
        encode(item, *out.Add());
    }
}

/// An entity of which only the height is new goes in two columns of the moves, where it takes about
/// a fifth of the bytes.
void encode_entities(const Frame& frame, const RunState& before, pb::Frame& out) {
    std::vector<EntityId> removed = frame.removed_entities;
    std::ranges::sort(removed);
    EntityId last = 0;
    for (const Frame::Entity& entity : frame.entities) {
        const auto known = before.entities.find(entity.id);
        if (known == before.entities.end() || known->second.z == entity.z ||
            known->second.rules != entity.rules || std::ranges::binary_search(removed, entity.id)) {
            encode(entity, *out.add_entities());
            continue;
        }
        pb::Moves& moves = *out.mutable_moves();
        moves.add_z_entity_deltas(static_cast<std::int64_t>(entity.id - last));
        moves.add_z(static_cast<std::int32_t>(std::bit_cast<std::uint32_t>(entity.z) -
                                              std::bit_cast<std::uint32_t>(known->second.z)));
        last = entity.id;
    }
}

void encode_moves(std::span<const Placement> moves, const RunState& before, pb::Moves& out) {
    encode_deltas(moves, *out.mutable_entity_deltas(), &Placement::entity);
    out.mutable_x()->Reserve(static_cast<int>(moves.size()));
    out.mutable_y()->Reserve(static_cast<int>(moves.size()));
    for (const Placement& move : moves) {
        const auto [x, y] = position_bits(before, move.entity);
        out.add_x(static_cast<std::int32_t>(std::bit_cast<std::uint32_t>(move.position.x) - x));
        out.add_y(static_cast<std::int32_t>(std::bit_cast<std::uint32_t>(move.position.y) - y));
    }
}

void encode_turns(std::span<const Frame::Turn> turns, const RunState& before, pb::Turns& out) {
    constexpr std::uint32_t half = Heading::steps_a_turn / 2;
    encode_deltas(turns, *out.mutable_entity_deltas(), &Frame::Turn::entity);
    out.mutable_steps()->Reserve(static_cast<int>(turns.size()));
    for (const auto [entity, heading] : turns) {
        const std::uint32_t turn = heading.steps - heading_steps(before, entity);
        out.add_steps(static_cast<std::int32_t>((turn + half) % Heading::steps_a_turn - half));
    }
}

void encode_owners(std::span<const Frame::Owner> owners, pb::Owners& out) {
    encode_deltas(owners, *out.mutable_entity_deltas(), &Frame::Owner::entity);
    for (const Frame::Owner& owner : owners) {
        out.add_nodes(owner.node);
    }
}

ValueForm add_value(const std::optional<RecordedValue>& value, pb::Values& out) {
    if (!value) {
        return ValueForm::removed;
    }
    if (const auto* number = std::get_if<double>(&*value)) {
        out.add_numbers(*number);
        return ValueForm::number;
    }
    if (const auto* text = std::get_if<std::string>(&*value)) {
        out.add_texts(*text);
        return ValueForm::text;
    }
    return std::get<bool>(*value) ? ValueForm::yes : ValueForm::no;
}

/// Writes each name once, with its edits in their order.
void encode_values(std::span<const Frame::ValueEdit> edits, pb::Frame& out) {
    std::unordered_map<std::string_view, std::pair<pb::Values*, EntityId>> written;
    for (const Frame::ValueEdit& edit : edits) {
        auto& [message, last] = written[edit.name];
        if (message == nullptr) {
            message = out.add_values();
            message->set_name(edit.name);
        }
        message->add_entity_deltas(static_cast<std::int64_t>(edit.entity - last));
        message->add_forms(static_cast<std::uint32_t>(add_value(edit.value, *message)));
        last = edit.entity;
    }
}

void encode_changes(std::span<const Change> changes, pb::Changes& out) {
    encode_deltas(changes, *out.mutable_observer_deltas(), &Change::observer);
    encode_deltas(changes, *out.mutable_entity_deltas(), &Change::entity);
    out.mutable_codes()->Reserve(static_cast<int>(changes.size()));
    out.mutable_distances()->Reserve(static_cast<int>(changes.size()));
    for (const Change& change : changes) {
        out.add_codes(static_cast<std::uint32_t>(change.reason) * 2 + (change.entered ? 1 : 0));
        out.add_distances(std::isfinite(change.distance) ? centimetres(change.distance) + 1 : 0);
    }
}

/// Writes each look once, with the entities that end the frame wearing it.
void encode_looks(std::span<const Frame::Description> descriptions, pb::Frame& out) {
    std::vector<const Frame::Description*> by_entity;
    by_entity.reserve(descriptions.size());
    for (const Frame::Description& description : descriptions) {
        by_entity.push_back(&description);
    }
    // Of two for one entity, the later goes first, and is the one kept.
    std::ranges::sort(by_entity, [](const auto* a, const auto* b) {
        return std::pair(a->entity, b) < std::pair(b->entity, a);
    });
    const auto overruled = std::ranges::unique(by_entity, {}, &Frame::Description::entity);
    by_entity.erase(overruled.begin(), overruled.end());

    std::unordered_map<const Look*, std::pair<pb::Look*, EntityId>> written;
    for (const Frame::Description* description : by_entity) {
        auto& [message, last] = written[description->look.get()];
        if (message == nullptr) {
            message = out.add_looks();
            message->set_kind(description->look->kind);
            encode_all(description->look->hitboxes, *message->mutable_hitboxes());
            encode_all(description->look->hitboxes3, *message->mutable_hitboxes3());
        }
        message->add_entity_deltas(static_cast<std::int64_t>(description->entity - last));
        last = description->entity;
    }
}

}  // namespace

std::string encode_header(const FileHeader& header) {
    const RunInfo& info = header.info;
    pb::Header out;
    out.set_tick_rate(info.tick_rate);
    encode(info.radii, *out.mutable_radii());
    encode(info.bounds.min, *out.mutable_bounds_min());
    encode(info.bounds.max, *out.mutable_bounds_max());
    out.set_settings_toml(info.settings_toml);
    out.set_linger_steps(info.linger_steps);
    out.set_uses_walls(info.uses_walls);
    out.set_uses_filter(info.uses_filter);
    out.set_own_cosine(info.own_cosine);
    for (const auto& [id, wall] : header.walls) {
        encode(Frame::WallEdit{id, wall}, *out.add_walls());
    }
    for (const auto& [space, share] : header.shares) {
        encode(Frame::ShareEdit{space, share}, *out.add_shares());
    }
    if (header.cluster) {
        encode(*header.cluster, *out.mutable_cluster());
    }
    return out.SerializeAsString();
}

/// Messages are built in one block that is used again and again. What a large one needs beyond it
/// is given back.
struct FrameEncoder::State {
    [[nodiscard]] pb::Frames* new_message() { return pb::Frames::default_instance().New(&arena); }

    std::vector<char> block = std::vector<char>(std::size_t{512} << 10);
    google::protobuf::Arena arena{block.data(), block.size()};
    pb::Frames* message = new_message();
};

FrameEncoder::FrameEncoder() : state_(std::make_unique<State>()) {}
FrameEncoder::~FrameEncoder() = default;

void FrameEncoder::add(const Frame& frame, const RunState& before) {
    pb::Frame& out = *state_->message->add_frames();
    out.set_tick(frame.tick);
    out.set_time_ns(to_nanoseconds(frame.time));
    out.mutable_removed_entities()->Add(frame.removed_entities.begin(),
                                        frame.removed_entities.end());
    encode_entities(frame, before, out);
    encode_moves(frame.moves, before, *out.mutable_moves());
    encode_looks(frame.descriptions, out);
    if (!frame.turns.empty()) {
        encode_turns(frame.turns, before, *out.mutable_turns());
    }
    encode_values(frame.values, out);
    encode_all(frame.walls, *out.mutable_walls());
    encode_all(frame.shares, *out.mutable_shares());
    encode_changes(frame.changes, *out.mutable_changes());
    out.mutable_removed_observers()->Add(frame.removed_observers.begin(),
                                         frame.removed_observers.end());
    encode_all(frame.observers, *out.mutable_observers());
    encode_all(frame.sets, *out.mutable_sets());
    encode_all(frame.presences, *out.mutable_presences());
    encode_all(frame.links, *out.mutable_links());
    encode_all(frame.shots, *out.mutable_shots());
    encode_all(frame.undelivered, *out.mutable_undelivered());
    encode_all(frame.events, *out.mutable_events());
    encode_all(frame.outages, *out.mutable_outages());
    encode_all(frame.phases, *out.mutable_phases());
    out.set_bytes_sent(frame.bytes_sent);
    out.set_thinned(frame.is_thinned);
    if (frame.cluster) {
        encode(*frame.cluster, *out.mutable_cluster());
    }
    if (!frame.owners.empty()) {
        encode_owners(frame.owners, *out.mutable_owners());
    }
    encode_all(frame.inherited, *out.mutable_inherited());
    encode_all(frame.handoffs, *out.mutable_handoffs());
}

void FrameEncoder::take(std::string& out) {
    const bool fits = state_->message->SerializeToString(&out);
    discard();
    if (!fits) {
        throw std::runtime_error("a record is over Protobuf's limit of 2 GB");
    }
}

void FrameEncoder::discard() {
    state_->arena.Reset();
    state_->message = state_->new_message();
}

}  // namespace ambit::journal
