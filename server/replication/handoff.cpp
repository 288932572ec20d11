#include "proto/protocol.hpp"
#include "server/replication/properties.hpp"
#include "server/replication/recipient.hpp"
#include "server/world/tenancy/copies.hpp"
#include "server/world/tenancy/tenancy.hpp"

// One client's replication state, on its way from one node to another. Handles, revisions, wall ids
// and the ticks of keyframes are the same on every node, so the client notices nothing. What was
// sent but not yet acknowledged is simply owed again.

namespace ambit::replication {
namespace {

using world::expect;

void write_farewell(const Farewell& farewell, mesh::Pair::Farewell& out) {
    out.set_is_enter(farewell.is_enter);
    out.set_kind(farewell.kind);
    if (farewell.keyframe) {
        out.set_tick(farewell.keyframe->tick);
        farewell.keyframe->write(*out.mutable_keyframe(), out.tick());
    }
    *out.mutable_properties() = farewell.properties;
    out.set_is_acknowledged(farewell.is_acknowledged);
}

Farewell read_farewell(const mesh::Pair::Farewell& in, Tick now) {
    expect(in.tick() <= now && in.keyframe().age() == 0 &&
               in.properties().ByteSizeLong() <= Kind::max_property_bytes + 64,
           "a farewell is not valid");
    Farewell farewell{in.is_enter(), in.kind()};
    if (in.has_keyframe()) {
        farewell.keyframe = codec::Keyframe::read(in.keyframe(), in.tick());
    }
    *farewell.properties.mutable_properties() = in.properties().properties();
    if (in.properties().has_launch()) {
        *farewell.properties.mutable_launch() = in.properties().launch();
    }
    farewell.is_acknowledged = in.is_acknowledged();
    return farewell;
}

}  // namespace

void EntryFeed::write(mesh::Pair& out) const {
    for (const Cursor& cursor : cursors_) {
        mesh::Pair::EntryCursor& written = *out.add_entries();
        written.set_property(cursor.property);
        written.set_is_visible(cursor.is_visible);
        written.set_client_has_any(cursor.client_has_any);
        written.set_must_reset(cursor.must_reset);
        written.set_sent(cursor.sent);
        written.set_began(cursor.began);
    }
}

void EntryFeed::read(const mesh::Pair& in, const world::Entity* entity) {
    for (const mesh::Pair::EntryCursor& each : in.entries()) {
        if (entity == nullptr || each.property() >= entity->values.size()) {
            continue;
        }
        if (const auto& source = entity->values[each.property()].collection) {
            cursors_.push_back({source, each.property(), each.is_visible(), each.client_has_any(),
                                each.must_reset(), each.sent(), 0, source->revision(),
                                each.began()});
        }
    }
}

void Outbox::write(mesh::Outbox& out) const {
    for (std::size_t at = 0; at < reliable_.size(); ++at) {
        const auto& [event, about, revision, after] = reliable_[at];
        mesh::Outbox::Waiting& waiting = *out.add_waiting();
        if (event != nullptr) {
            world::write_event(*event, *waiting.mutable_event());
        }
        if (about != no_handle) {
            waiting.set_about(about);
        }
        waiting.set_revision(revision);
        waiting.set_after(after);
    }
    for (std::size_t at = 0; at < in_stream_.size(); ++at) {
        mesh::Outbox::InStream& sent = *out.add_in_stream();
        sent.set_end(in_stream_[at].end);
        sent.set_about(in_stream_[at].about);
    }
    out.set_unsent_parts(unsent_parts_);
}

void Outbox::read(const mesh::Outbox& in, Pairs& pairs) {
    const auto checked = [&](Handle handle) {
        expect(handle < pairs.pairs.size() && (pairs.pairs[handle].is_in_set() ||
                                               pairs.pairs[handle].phase == Pair::Phase::parting),
               "an event is about no pair");
        return handle;
    };
    for (const mesh::Outbox::InStream& sent : in.in_stream()) {
        ++pairs.debts_of(checked(sent.about())).events;
        in_stream_.push({sent.end(), sent.about()});
    }
    for (const mesh::Outbox::Waiting& waiting : in.waiting()) {
        if (waiting.has_event()) {
            add_reliable(
                std::make_shared<const world::GameEvent>(world::read_event(waiting.event())),
                waiting.has_about() ? checked(waiting.about()) : no_handle, waiting.revision(),
                waiting.after(), pairs);
        } else {
            Debts& debts = pairs.debts_of(checked(waiting.about()));
            ++debts.events;
            debts.entries.note_turn_waiting();
            ++backlog_;
            reliable_.push({nullptr, waiting.about()});
        }
    }
    unsent_parts_ = in.unsent_parts();
    expect(unsent_parts_.empty() || (!reliable_.empty() && reliable_.front().event != nullptr &&
                                     reliable_.front().event->data.size() > part_bytes),
           "there are parts of no event");
}

void WallFeed::write(mesh::WallFeed& out) const {
    const auto add = [&](const Left& each) {
        mesh::WallFeed::Held& held = *out.add_spaces();
        held.set_space(each.space);
        each.held->write(*held.mutable_walls());
        held.set_sent_until(each.sent_until);
    };
    std::ranges::for_each(left_, add);
    add({*space_, held_, sent_until_});
    out.set_owes_introduction(owes_introduction_);
    out.set_loaded_at(loaded_at_);
}

void WallFeed::read(const mesh::WallFeed& in) {
    expect(!in.spaces().empty() && std::cmp_less_equal(in.spaces_size(), kept_spaces),
           "a client holds too many spaces");
    for (const mesh::WallFeed::Held& each : in.spaces()) {
        std::optional<codec::IdRuns> walls = codec::IdRuns::read(each.walls());
        expect(walls.has_value(), "a client's walls are not valid");
        left_.push_back({each.space(), std::make_shared<const codec::IdRuns>(std::move(*walls)),
                         each.sent_until()});
    }
    space_ = left_.back().space;
    held_ = left_.back().held;
    sent_until_ = left_.back().sent_until;
    left_.pop_back();
    owes_introduction_ = in.owes_introduction();
    loaded_at_ = in.loaded_at();
    version_ = not_yet;
}

void Pairs::write(const Tracks& tracks, mesh::Connection& out) const {
    for (Handle handle = 0; handle < pairs.size(); ++handle) {
        const Pair& pair = pairs[handle];
        mesh::Pair& written = *out.add_pairs();
        written.set_entity(pair.entity);
        written.set_phase(static_cast<std::uint32_t>(pair.phase));
        written.set_access(static_cast<std::uint32_t>(pair.access));
        written.set_acked_revision(pair.acked_revision);
        if (pair.phase == Pair::Phase::live) {
            written.set_acked_keyframe(
                tracks.tick_of(cursors[handle].slot, cursors[handle].acked_keyframe));
        }
        written.set_announced(pair.announced);
        written.set_delivered(pair.delivered);
        written.set_destroyed(pair.destroyed);
        if (const Debts* const debts = find_debts(handle)) {
            if (debts->parent != no_handle) {
                written.set_parent(debts->parent);
            }
            if (debts->farewell) {
                write_farewell(*debts->farewell, *written.mutable_farewell());
            }
            debts->entries.write(written);
        }
    }
}

void Pairs::read(const mesh::Connection& in, const world::ReadOnlyWorld& world,
                 std::uint64_t sequence) {
    using Phase = Pair::Phase;
    expect(std::cmp_less_equal(in.pairs_size(), protocol::max_handles), "there are too many pairs");
    for (const mesh::Pair& each : in.pairs()) {
        expect(each.phase() <= static_cast<std::uint32_t>(Phase::leaving) &&
                   each.access() <= static_cast<std::uint32_t>(Audience::everyone) &&
                   (each.phase() == 0 || (each.entity() != 0 && find(each.entity()) == no_handle)),
               "a pair is not valid");
        const Handle handle = allocate(each.phase() != 0 ? each.entity() : 0);
        const Slot slot = world.slots.find(each.entity());
        Pair& pair = pairs[handle];
        pair.phase = each.phase() != 0 ? static_cast<Phase>(each.phase()) : Phase::leaving;
        pair.phase = pair.is_in_set() && slot == no_slot ? Phase::parting : pair.phase;
        pair.since = sequence;
        pair.access = static_cast<Audience>(each.access());
        pair.sent_revision = pair.acked_revision = each.acked_revision();
        pair.owed = pair.phase != Phase::live;
        pair.announced = each.announced();
        pair.delivered = each.delivered();
        pair.destroyed = each.destroyed();
        cursors[handle] = {.slot = pair.is_in_set() ? slot : no_slot,
                           .stamp = 0,
                           .is_live = pair.phase == Phase::live};
        size_ += pair.is_in_set() ? 1 : 0;
        if (each.has_farewell() && !pair.is_in_set()) {
            debts_of(handle).farewell = read_farewell(each.farewell(), world.tick());
        }
        if (!each.entries().empty()) {
            debts_of(handle).entries.read(each, slot != no_slot ? &world.entities[slot] : nullptr);
        }
    }
    // The free handles were taken too, so that the rest kept their numbers.
    for (Handle handle = 0; handle < pairs.size(); ++handle) {
        if (pairs[handle].entity == 0) {
            release(handle);
        }
    }
    for (Handle handle = 0; handle < pairs.size(); ++handle) {
        if (const mesh::Pair& each = in.pairs(static_cast<int>(handle)); each.has_parent()) {
            expect(pairs[handle].phase >= Phase::parting && each.parent() < pairs.size() &&
                       pairs[each.parent()].phase != Phase::free,
                   "a pair's parent is not valid");
            hold_parent(handle, each.parent());
        }
    }
}

void Recipient::write(const Tracks& tracks, mesh::Connection& out) const {
    features.for_names([&](std::string_view name) { out.add_features()->assign(name); });
    out.set_acked_tick(sent.acked_tick());
    out.set_round_trip_s(sent.congestion().round_trip_s());
    out.set_loss(sent.congestion().loss());
    out.set_started_at(started_at_);
    out.set_seat_revision(seat_revision_);
    pairs.write(tracks, out);
    outbox.write(*out.mutable_outbox());
    walls.write(*out.mutable_walls());
    // An earlier node may have been further on with some than this one is yet.
    for (const auto& [node, tick] : inheritance_ ? inheritance_->heard : Inheritance().heard) {
        mesh::Heard& heard = *out.add_heard();
        heard.set_node(node);
        heard.set_tick(tick);
    }
}

void Recipient::read(const mesh::Connection& in, const world::ReadOnlyWorld& world,
                     std::uint64_t sequence) {
    expect(in.round_trip_s() >= 0 && in.round_trip_s() < 1e4 && in.loss() >= 0 && in.loss() <= 1,
           "a link's measures are not valid");
    features = protocol::Features::named(in.features());
    sent.assume(in.round_trip_s(), in.loss(), in.acked_tick());
    started_at_ = in.started_at();
    seat_revision_ = in.seat_revision();
    pairs.sends_final_state = features.has(protocol::Feature::final_state);
    pairs.read(in, world, sequence);
    outbox.read(in.outbox(), pairs);
    walls.read(in.walls());
    inheritance_ = std::make_unique<Inheritance>(world.tick(), std::vector<Tick>());
    for (Handle handle = 0; handle < pairs.pairs.size(); ++handle) {
        inheritance_->keyframes->push_back(in.pairs(static_cast<int>(handle)).acked_keyframe());
        pairs.try_to_leave(handle);
    }
    for (const mesh::Heard& heard : in.heard()) {
        Tick& tick = inheritance_->heard[heard.node()];
        tick = std::max(tick, heard.tick());
    }
}

std::vector<EntityId> Recipient::settle_in(const Scene& scene, const world::Seat& seat,
                                           std::uint64_t sequence) {
    const world::ReadOnlyWorld& world = scene.world;
    if (!inheritance_->keyframes) {
        if (world.tick() - inheritance_->since >
            world::Tenancy::memory_s * world.settings.server.tick_rate) {
            inheritance_.reset();
        }
        return {};
    }
    const std::vector<Tick> acked = *std::exchange(inheritance_->keyframes, std::nullopt);
    changes_.clear();
    own_ = seat.entity;
    std::vector<EntityId> members;
    static_cast<void>(world.interest.set_of(seat.info.observer, members));
    if (own_ != no_slot) {
        const EntityId own = world.entities[own_].id;
        members.insert(std::ranges::lower_bound(members, own), own);
    }
    std::vector<EntityId> left;
    for (Handle handle = 0; handle < acked.size(); ++handle) {
        Pair& pair = pairs.pairs[handle];
        Pairs::Cursor& cursor = pairs.cursors[handle];
        if (!pair.is_in_set()) {
            continue;
        }
        const Track& track = scene.tracks.track(cursor.slot = world.slots.find(pair.entity));
        cursor.sent_keyframe = cursor.acked_keyframe =
            scene.tracks.number_of(cursor.slot, acked[handle]);
        cursor.sent_drift = track.drift;
        // The old node may have heard of a change first.
        if (!has_reached(track.revision, pair.acked_revision)) {
            pair.sent_revision = pair.acked_revision = track.revision;
        }
        if (!std::ranges::binary_search(members, pair.entity)) {
            left.push_back(pair.entity);
        } else if (world.needed_features.has(protocol::Feature::collections)) {
            take_entries(world, seat, handle);
        }
    }
    for (const EntityId entity : members) {
        if (const Handle handle = pairs.find(entity);
            handle == no_handle || !pairs.pairs[handle].is_in_set()) {
            enter(world, seat, entity, world.slots.find(entity), sequence);
        }
    }
    return left;
}

}  // namespace ambit::replication
