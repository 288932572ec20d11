#include "proto/recording.pb.h"
#include "server/journal/recording/codec.hpp"
#include "server/journal/recording/record.hpp"

#include <climits>
#include <stdexcept>
#include <utility>

namespace ambit::journal {
namespace {

namespace pb = recording;

void expect(bool holds, const char* otherwise) {
    if (!holds) {
        throw std::invalid_argument(otherwise);
    }
}

void parse_message(std::string_view bytes, google::protobuf::MessageLite& out) {
    expect(
        bytes.size() <= INT_MAX && out.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())),
        "it is not a Protobuf message");
}

template <typename Enum>
Enum decode_enum(std::uint32_t number, Enum last) {
    expect(number <= static_cast<std::uint32_t>(last), "a rule has an unknown value");
    return static_cast<Enum>(number);
}

template <typename Value>
std::optional<Value> value_if(bool present, Value value) {
    return present ? std::optional(value) : std::nullopt;
}

Vec2 valid_position(Vec2 position) {
    expect(is_valid(position), "a position is out of range");
    return position;
}

float valid_height(float z) {
    expect(std::abs(z) <= max_coordinate, "a height is out of range");
    return z;
}

Vec2 decode(const pb::Point& point) {
    return {point.x(), point.y()};
}

Vec3 decode(const pb::Point3& point) {
    return {point.x(), point.y(), point.z()};
}

Pose3 decode(const pb::Pose3& pose) {
    return {decode(pose.position()), {pose.x(), pose.y(), pose.z(), pose.w()}};
}

Radii decode(const pb::Radii& radii) {
    return {radii.enter(), radii.leave()};
}

Hitbox decode(const pb::Hitbox& hitbox) {
    return {hitbox.name(), decode(hitbox.centre()), decode(hitbox.half_size()), hitbox.radius(),
            hitbox.angle()};
}

Hitbox3 decode(const pb::Hitbox3& hitbox) {
    return {hitbox.name(), decode(hitbox.pose()), decode(hitbox.half_size()), hitbox.radius()};
}

View decode(const pb::View& view) {
    return {.follows = value_if(view.has_follows(), view.follows()),
            .position = decode(view.position()),
            .radii = decode(view.radii()),
            .shape = decode_enum(view.shape(), ViewShape::cone),
            .aspect = view.aspect(),
            .facing = decode(view.facing()),
            .enter_angle = view.enter_angle(),
            .leave_angle = view.leave_angle(),
            .measure = decode_enum(view.measure(), ViewMeasure::sphere),
            .z = valid_height(view.z()),
            .half_height = view.has_half_height() ? decode(view.half_height()) : Radii{}};
}

ClusterRecord::Node decode(const pb::Cluster::Node& node) {
    return {node.number(), node.name()};
}

ClusterRecord::Region decode(const pb::Cluster::Region& region) {
    return {{decode(region.min()), decode(region.max())}, region.node()};
}

Frame::Handoff decode(const pb::Handoff& handoff) {
    return {handoff.observer(), handoff.from_node(), handoff.to_node(), handoff.restored()};
}

Frame::Entity decode(const pb::Entity& entity);
Frame::WallEdit decode(const pb::WallEdit& edit);
Frame::ShareEdit decode(const pb::ShareEdit& edit);
Frame::Observer decode(const pb::Observer& observer);
Frame::Set decode(const pb::Set& set);
Frame::Presence decode(const pb::Presence& presence);
LinkRecord decode(const pb::Link& link);
JudgedBody decode(const pb::Shot::Body& body);
ShotRecord decode(const pb::Shot& shot);
Frame::Undelivered decode(const pb::Undelivered& pair);
Frame::Unreached decode(const pb::Outage& outage);
EventRecord decode(const pb::Event& event);
Frame::Phase decode(const pb::Phase& phase);

template <typename Message>
auto decode_all(const google::protobuf::RepeatedPtrField<Message>& messages) {
    std::vector<decltype(decode(messages[0]))> items;
    items.reserve(messages.size());
    for (const Message& message : messages) {
        items.push_back(decode(message));
    }
    return items;
}

Frame::Entity decode(const pb::Entity& entity) {
    return {entity.id(),
            valid_position({entity.x(), entity.y()}),
            {.space = entity.space(),
             .layers = entity.layers(),
             .range = value_if(entity.has_range(), decode(entity.range())),
             .owner = value_if(entity.has_owner(), entity.owner()),
             .group = value_if(entity.has_group(), entity.group()),
             .always_for = decode_enum(entity.always_for(), Audience::everyone),
             .only_for = decode_enum(entity.only_for(), Audience::everyone),
             .parent = value_if(entity.has_parent(), entity.parent())},
            valid_height(entity.z())};
}

Frame::WallEdit decode(const pb::WallEdit& edit) {
    if (edit.removed()) {
        return {edit.id(), nullptr};
    }
    expect(edit.points_size() % 2 == 0, "a wall has half a point");
    Wall wall{.solid = edit.solid(), .space = edit.space()};
    wall.base = edit.has_base() ? edit.base() : wall.base;
    wall.top = edit.has_top() ? edit.top() : wall.top;
    for (int i = 0; i < edit.points_size(); i += 2) {
        wall.points.push_back({edit.points(i), edit.points(i + 1)});
    }
    return {edit.id(), std::make_shared<Wall>(std::move(wall))};
}

Frame::ShareEdit decode(const pb::ShareEdit& edit) {
    if (edit.removed()) {
        return {edit.space(), nullptr};
    }
    const Box bounds{decode(edit.bounds_min()), decode(edit.bounds_max())};
    return {edit.space(), std::make_shared<Share>(Share{edit.source(), edit.map_name(), bounds})};
}

Frame::Observer decode(const pb::Observer& observer) {
    expect(std::cmp_less_equal(observer.views_size(), ObserverRules::max_views),
           "an observer has too many views");
    return {observer.id(),
            {.self = value_if(observer.has_self(), observer.self()),
             .views = decode_all(observer.views()),
             .space = observer.space(),
             .layers = observer.layers(),
             .groups = {observer.groups().begin(), observer.groups().end()},
             .max_visible = observer.max_visible(),
             .filtered = observer.filtered(),
             .sight_margin = value_if(observer.has_sight_margin(), observer.sight_margin()),
             .sight_stature = observer.has_sight_stature() ? observer.sight_stature()
                                                           : ObserverRules{}.sight_stature}};
}

Frame::Set decode(const pb::Set& set) {
    Frame::Set out{set.observer()};
    out.entities.reserve(set.entity_deltas_size());
    EntityId entity = 0;
    for (const std::int64_t delta : set.entity_deltas()) {
        entity += delta;
        expect(out.entities.empty() || entity > out.entities.back(), "a set is out of order");
        out.entities.push_back(entity);
    }
    return out;
}

Frame::Presence decode(const pb::Presence& presence) {
    return {presence.observer(), presence.joined(), presence.client_id(), presence.name(),
            presence.reason()};
}

LinkRecord decode(const pb::Link& link) {
    return {link.observer(), link.rtt_ms(), link.loss(), link.bytes_per_second(), link.starved()};
}

JudgedBody decode(const pb::Shot::Body& body) {
    return {body.entity(),
            {decode(body.position()), body.heading()},
            decode_all(body.hitboxes()),
            body.hit(),
            body.has_pose3() ? decode(body.pose3()) : Pose3{},
            decode_all(body.hitboxes3())};
}

std::variant<Ray, Cone, Circle> decode_shape(const pb::Shot& shot) {
    if (shot.has_cone()) {
        const pb::Shot::Cone& cone = shot.cone();
        return Cone{decode(cone.apex()), decode(cone.facing()), cone.half_angle(), cone.radius()};
    }
    if (shot.has_circle()) {
        return Circle{decode(shot.circle().centre()), shot.circle().radius()};
    }
    const pb::Shot::Ray& ray = shot.ray();
    return Ray{decode(ray.origin()), decode(ray.direction()), ray.length(), ray.radius()};
}

std::optional<std::variant<Ray3, Cone3, Sphere>> decode_shape3(const pb::Shot& shot) {
    if (shot.has_ray3()) {
        const pb::Shot::Ray3& ray = shot.ray3();
        return Ray3{decode(ray.origin()), decode(ray.direction()), ray.length(), ray.radius()};
    }
    if (shot.has_cone3()) {
        const pb::Shot::Cone3& cone = shot.cone3();
        return Cone3{decode(cone.apex()), decode(cone.facing()), cone.half_angle(), cone.radius()};
    }
    if (shot.has_sphere()) {
        return Sphere{decode(shot.sphere().centre()), shot.sphere().radius()};
    }
    return std::nullopt;
}

ShotRecord decode(const pb::Shot& shot) {
    return {.id = shot.id(),
            .shooter = shot.shooter(),
            .observer = value_if(shot.has_observer(), shot.observer()),
            .weapon = shot.weapon(),
            .space = shot.space(),
            .shape = decode_shape(shot),
            .claimed = shot.claimed(),
            .used = shot.used(),
            .verdict = shot.verdict(),
            .reason = shot.reason(),
            .target = value_if(shot.has_target(), shot.target()),
            .hitbox = shot.hitbox(),
            .bodies = decode_all(shot.bodies()),
            .shape3 = decode_shape3(shot),
            .launched_by = value_if(shot.has_launched_by(), shot.launched_by())};
}

Frame::Undelivered decode(const pb::Undelivered& pair) {
    // A cause from a later release still means that the client has not acknowledged the entity.
    const bool budget = pair.holdup() == static_cast<std::uint32_t>(Holdup::budget);
    return {pair.observer(), pair.entity(), budget ? Holdup::budget : Holdup::unacknowledged};
}

Frame::Unreached decode(const pb::Outage& outage) {
    // A cause from a later release still means that nothing reached the client.
    const bool is_known = outage.cause() <= static_cast<std::uint32_t>(Outage::loading);
    return {outage.observer(), is_known ? static_cast<Outage>(outage.cause()) : Outage::silent};
}

EventRecord decode(const pb::Event& event) {
    return {event.name(), event.text(), value_if(event.has_entity(), event.entity()),
            value_if(event.has_observer(), event.observer())};
}

Frame::Phase decode(const pb::Phase& phase) {
    return {phase.name(), phase.ms()};
}

std::shared_ptr<const ClusterRecord> decode_cluster(const pb::Cluster& cluster) {
    return std::make_shared<ClusterRecord>(
        ClusterRecord{cluster.world(), cluster.life(), cluster.node(), decode_all(cluster.nodes()),
                      decode_all(cluster.regions()), cluster.is_paused()});
}

void decode_owners(const pb::Owners& owners, std::vector<Frame::Owner>& out) {
    expect(owners.entity_deltas_size() == owners.nodes_size(), "its owners are ragged");
    EntityId entity = 0;
    for (int i = 0; i < owners.nodes_size(); ++i) {
        entity += owners.entity_deltas(i);
        out.push_back({entity, owners.nodes(i)});
    }
}

void decode_moves(const pb::Moves& moves, const RunState& before, std::vector<Placement>& out) {
    const int count = moves.entity_deltas_size();
    expect(moves.x_size() == count && moves.y_size() == count, "its moves are ragged");
    EntityId entity = 0;
    for (int i = 0; i < count; ++i) {
        entity += moves.entity_deltas(i);
        const auto [x, y] = position_bits(before, entity);
        out.push_back({entity, valid_position({std::bit_cast<float>(x + moves.x(i)),
                                               std::bit_cast<float>(y + moves.y(i))})});
    }
}

void decode_heights(const pb::Moves& moves, const RunState& before,
                    std::vector<Frame::Entity>& out) {
    expect(moves.z_entity_deltas_size() == moves.z_size(), "its heights are ragged");
    EntityId entity = 0;
    for (int i = 0; i < moves.z_size(); ++i) {
        entity += moves.z_entity_deltas(i);
        const auto found = before.entities.find(entity);
        expect(found != before.entities.end(), "a height is of an unknown entity");
        const RunState::Entity& known = found->second;
        const auto z = std::bit_cast<float>(std::bit_cast<std::uint32_t>(known.z) + moves.z(i));
        out.push_back({entity, known.position, known.rules, valid_height(z)});
    }
}

void decode_turns(const pb::Turns& turns, const RunState& before, std::vector<Frame::Turn>& out) {
    expect(turns.entity_deltas_size() == turns.steps_size(), "its turns are ragged");
    EntityId entity = 0;
    for (int i = 0; i < turns.steps_size(); ++i) {
        entity += turns.entity_deltas(i);
        const std::uint32_t steps = heading_steps(before, entity) + turns.steps(i);
        out.push_back({entity, {static_cast<std::uint16_t>(steps % Heading::steps_a_turn)}});
    }
}

void decode_values(const pb::Values& values, std::vector<Frame::ValueEdit>& out) {
    const char* const ragged = "its values are ragged";
    expect(values.entity_deltas_size() == values.forms_size(), ragged);
    // Each edit gets a copy of the name, so a long one could make a small record huge.
    expect(values.name().size() <= max_value_name_bytes, "a value's name is too long");
    EntityId entity = 0;
    for (int i = 0, number = 0, text = 0; i < values.forms_size(); ++i) {
        entity += values.entity_deltas(i);
        Frame::ValueEdit& edit = out.emplace_back(Frame::ValueEdit{entity, values.name()});
        const ValueForm form = decode_enum(values.forms(i), ValueForm::text);
        if (form == ValueForm::number) {
            expect(number < values.numbers_size(), ragged);
            edit.value = values.numbers(number++);
        } else if (form == ValueForm::text) {
            expect(text < values.texts_size(), ragged);
            edit.value = values.texts(text++);
        } else if (form != ValueForm::removed) {
            edit.value = form == ValueForm::yes;
        }
    }
}

void decode_changes(const pb::Changes& changes, std::vector<Change>& out) {
    const int count = changes.codes_size();
    expect(changes.observer_deltas_size() == count && changes.entity_deltas_size() == count &&
               changes.distances_size() == count,
           "its changes are ragged");
    Change change;
    for (int i = 0; i < count; ++i) {
        change.observer += changes.observer_deltas(i);
        change.entity += changes.entity_deltas(i);
        change.entered = changes.codes(i) % 2 == 1;
        change.reason = static_cast<Reason>(std::min(changes.codes(i) / 2, 255U));
        const std::uint64_t distance = changes.distances(i);
        change.distance = distance == 0
                              ? std::numeric_limits<float>::infinity()
                              : static_cast<float>(static_cast<double>(distance - 1) / 100);
        out.push_back(change);
    }
}

void decode_looks(const pb::Frame& frame, std::vector<Frame::Description>& out) {
    for (const pb::Look& message : frame.looks()) {
        const auto look = std::make_shared<Look>(
            Look{message.kind(), decode_all(message.hitboxes()), decode_all(message.hitboxes3())});
        EntityId entity = 0;
        for (const std::int64_t delta : message.entity_deltas()) {
            entity += delta;
            out.push_back({entity, look});
        }
    }
}

}  // namespace

FileHeader decode_header(std::string_view bytes) {
    pb::Header message;
    parse_message(bytes, message);
    expect(message.tick_rate() > 0 && std::isfinite(message.tick_rate()), "it has no tick rate");
    FileHeader header{{.tick_rate = message.tick_rate(),
                       .radii = decode(message.radii()),
                       .bounds = {decode(message.bounds_min()), decode(message.bounds_max())},
                       .settings_toml = message.settings_toml(),
                       .linger_steps = message.linger_steps(),
                       .uses_walls = message.uses_walls(),
                       .uses_filter = message.uses_filter(),
                       .own_cosine = message.own_cosine()}};
    apply_edits(decode_all(message.walls()), header.walls);
    apply_edits(decode_all(message.shares()), header.shares);
    header.cluster = message.has_cluster() ? decode_cluster(message.cluster()) : nullptr;
    return header;
}

FrameDecoder::FrameDecoder() : message_(std::make_unique<pb::Frames>()) {}
FrameDecoder::~FrameDecoder() = default;

void FrameDecoder::parse(std::string_view bytes) {
    parse_message(bytes, *message_);
}

std::size_t FrameDecoder::size() const {
    return message_->frames_size();
}

Tick FrameDecoder::tick_of(std::size_t index) const {
    return message_->frames(static_cast<int>(index)).tick();
}

void FrameDecoder::decode_events(std::size_t index, Frame& out) const {
    const pb::Frame& frame = message_->frames(static_cast<int>(index));
    out.clear();
    out.tick = frame.tick();
    out.time = from_nanoseconds(frame.time_ns());
    decode_changes(frame.changes(), out.changes);
    out.shots = decode_all(frame.shots());
    out.presences = decode_all(frame.presences());
    out.handoffs = decode_all(frame.handoffs());
    out.events = decode_all(frame.events());
    out.is_thinned = frame.thinned();
}

void FrameDecoder::decode(std::size_t index, const RunState& before, Frame& out) const {
    decode_events(index, out);
    const pb::Frame& frame = message_->frames(static_cast<int>(index));
    out.removed_entities.assign(frame.removed_entities().begin(), frame.removed_entities().end());
    out.entities = decode_all(frame.entities());
    decode_heights(frame.moves(), before, out.entities);
    decode_moves(frame.moves(), before, out.moves);
    decode_looks(frame, out.descriptions);
    decode_turns(frame.turns(), before, out.turns);
    for (const pb::Values& values : frame.values()) {
        decode_values(values, out.values);
    }
    out.walls = decode_all(frame.walls());
    out.shares = decode_all(frame.shares());
    out.removed_observers.assign(frame.removed_observers().begin(),
                                 frame.removed_observers().end());
    out.observers = decode_all(frame.observers());
    out.sets = decode_all(frame.sets());
    out.links = decode_all(frame.links());
    out.undelivered = decode_all(frame.undelivered());
    out.outages = decode_all(frame.outages());
    out.phases = decode_all(frame.phases());
    out.bytes_sent = frame.bytes_sent();
    out.cluster = frame.has_cluster() ? decode_cluster(frame.cluster()) : nullptr;
    decode_owners(frame.owners(), out.owners);
    out.inherited = decode_all(frame.inherited());
}

}  // namespace ambit::journal
