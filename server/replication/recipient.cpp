#include "server/replication/recipient.hpp"

#include "server/base/assert.hpp"
#include "server/replication/properties.hpp"

namespace ambit::replication {
namespace {

Farewell farewell_of(const Scene& scene, const Recipient::Leaver& leaver, const Pair& pair) {
    Farewell farewell{!leaver.was_live, scene.world.entities[leaver.slot].kind};
    if (pair.destroyed) {
        // It is at rest, so a later tick puts it in the same place, and says when it was destroyed.
        farewell.keyframe = scene.tracks.keyframe(leaver.slot);
        farewell.keyframe->tick = scene.world.tick();
    } else if (farewell.is_enter) {
        // Where it has gone to may be a secret.
        farewell.keyframe = scene.tracks.keyframe_before(leaver.slot, scene.world.tick());
    }
    OwedProperties(scene.world, leaver.slot, pair, farewell.is_enter).write(farewell.properties);
    return farewell;
}

}  // namespace

void Recipient::start(const world::ReadOnlyWorld& world, const world::Seat& seat,
                      std::uint64_t sequence) {
    started_at_ = world.tick();
    seat_revision_ = seat.revision;
    pairs.sends_final_state = features.has(protocol::Feature::final_state);
    std::vector<EntityId> members;
    static_cast<void>(world.interest.set_of(seat.info.observer, members));
    for (const EntityId entity : members) {
        enter(world, seat, entity, world.slots.find(entity), sequence);
    }
}

void Recipient::enter(const world::ReadOnlyWorld& world, const world::Seat& seat, EntityId entity,
                      Slot slot, std::uint64_t sequence) {
    pairs.enter(entity, slot, sequence);
    if (world.needed_features.has(protocol::Feature::collections)) {
        take_entries(world, seat, pairs.find(entity));
    }
}

void Recipient::take_entries(const world::ReadOnlyWorld& world, const world::Seat& seat,
                             Handle handle) {
    const world::Entity& entity = world.entities[pairs.cursors[handle].slot];
    outbox.add_entries(entity, access_to(entity, seat), handle, pairs);
}

void Recipient::update(const Scene& scene, const world::Seat& seat, bool takes_events,
                       std::uint64_t sequence, Scratch& scratch) {
    const world::ReadOnlyWorld& world = scene.world;
    const auto for_changes = [&](bool entered, auto visit) {
        for (const std::span<const Change> run : changes_) {
            for (const Change& change : run) {
                if (change.entered == entered) {
                    visit(change);
                }
            }
        }
    };
    // Events are taken between the enters and the leaves, so that they reach a client whose set
    // held their entity before this tick's step, or holds it after.
    std::vector<EntityId> left_behind;
    if (inheritance_ != nullptr) [[unlikely]] {
        left_behind = settle_in(scene, seat, sequence);
    }
    const Slot old_own = std::exchange(own_, seat.entity);
    if (own_ != old_own && own_ != no_slot) {
        enter(world, seat, world.entities[own_].id, own_, sequence);
    }
    for_changes(true, [&](const Change& change) {
        const Slot slot = world.slots.find(change.entity);
        base::prefetch(&world.entities[slot]);
        base::prefetch(&scene.tracks.keyframe(slot));
        enter(world, seat, change.entity, slot, sequence);
    });
    if (std::exchange(seat_revision_, seat.revision) != seat.revision) {
        review_access(world, seat, sequence);
    }
    if (takes_events) {
        scene.events.for_changed_collections(
            pairs, [&](Handle handle) { take_entries(world, seat, handle); });
        take_events(scene, seat, scratch);
    }
    scratch.leavers.clear();
    if (own_ != old_own && old_own != no_slot) {
        const world::Entity& entity = world.entities[old_own];
        leave(scene, seat, entity.id, !entity.alive, sequence, scratch);
    }
    for_changes(false, [&](const Change& change) {
        leave(scene, seat, change.entity, change.reason == Reason::destroyed, sequence, scratch);
    });
    for (const EntityId entity : left_behind) {
        leave(scene, seat, entity, world.find_alive(entity) == no_slot, sequence, scratch);
    }
    see_off(scene, scratch.leavers);
    changes_.clear();
    AMBIT_ASSERT(set_size() == world.interest.set_size(seat.info.observer));
}

void Recipient::review_access(const world::ReadOnlyWorld& world, const world::Seat& seat,
                              std::uint64_t sequence) {
    for (Handle handle = 0; handle < pairs.pairs.size(); ++handle) {
        if (const Slot slot = pairs.cursors[handle].slot; slot != no_slot) {
            if (access_to(world.entities[slot], seat) != pairs.pairs[handle].access) {
                pairs.reenter(handle, sequence);
            }
            take_entries(world, seat, handle);
        }
    }
}

void Recipient::take_events(const Scene& scene, const world::Seat& seat, Scratch& scratch) {
    for (auto [index, about] : scene.events.find(scene.world, seat, pairs, scratch.events)) {
        if (scene.events.has_origins() &&
            !is_new_to_client(scene.events.addressed(index), seat.info.observer)) [[unlikely]] {
            continue;
        }
        const std::string_view packed = scene.events.packed(index);
        // A reply often says that the player's own state has changed, so it waits for that.
        const bool is_reply = packed.empty() && scene.events.event(index)->request != 0;
        Tick after = is_reply ? seat.refreshed_at : 0;
        if (is_reply && own_ != no_slot) {
            about = pairs.find(scene.world.entities[own_].id);
            after = std::max(after, scene.world.stances[own_].teleported_at);
        }
        const Slot slot = about != no_handle ? pairs.cursors[about].slot : no_slot;
        if (!packed.empty()) {
            const EntityId entity = slot != no_slot ? scene.world.slots.id_of(slot) : 0;
            outbox.add_unreliable(packed, entity, about, scene.world.tick());
        } else {
            const std::uint32_t revision = slot != no_slot ? scene.tracks.track(slot).revision : 0;
            outbox.add_reliable(scene.events.event(index), about, revision, after, pairs);
        }
    }
}

bool Recipient::is_new_to_client(const world::News::AddressedEvent& event,
                                 ObserverId observer) const {
    if (event.repeated_for != 0) {
        return event.repeated_for == observer;
    }
    if (inheritance_ == nullptr || event.origin == nullptr) {
        return true;
    }
    const auto heard = inheritance_->heard.find(event.origin->node);
    return heard == inheritance_->heard.end() || heard->second < event.origin->tick;
}

void Recipient::leave(const Scene& scene, const world::Seat& seat, EntityId entity, bool destroyed,
                      std::uint64_t sequence, Scratch& scratch) {
    const Handle handle = pairs.find(entity);
    AMBIT_ASSERT(handle != no_handle);
    Pair& pair = pairs.pairs[handle];
    if (pair.entered_twice) {
        pair.entered_twice = false;
        return;
    }
    const Slot slot = pairs.cursors[handle].slot;
    destroyed = destroyed && !scene.world.tenures[slot].lives_on;
    const Track& track = scene.tracks.track(slot);
    const Audience access = access_to(scene.world.entities[slot], seat);
    const bool was_live =
        std::exchange(pair.access, access) == access && pair.phase == Pair::Phase::live;
    const Debts* const debts = pairs.find_debts(handle);
    const bool lacks_last_state =
        destroyed && pair.announced &&
        !(was_live && pairs.cursors[handle].acked_keyframe == track.number &&
          pair.acked_revision == track.revision);
    const bool lacks_event_state =
        debts != nullptr && debts->events != 0 && !pairs.has_delivered(handle, debts->revision);
    scratch.leavers.push_back({handle, slot, lacks_last_state || lacks_event_state, was_live});
    pairs.part(handle, destroyed, sequence);
}

void Recipient::see_off(const Scene& scene, std::span<const Leaver> leavers) {
    for (const Leaver& leaver : leavers) {
        const std::optional<EntityId> parent = scene.world.entities[leaver.slot].parent;
        if (const Handle handle = parent ? pairs.find(*parent) : no_handle; handle != no_handle) {
            pairs.hold_parent(leaver.handle, handle);
        }
    }
    for (const Leaver& leaver : leavers) {
        const Pair& pair = pairs.pairs[leaver.handle];
        const Debts* const debts = pairs.find_debts(leaver.handle);
        // A child may still have to enter, for the sake of an event, and its parent must be first.
        if (leaver.needs_farewell ||
            (debts != nullptr && debts->children != 0 && !pair.delivered)) {
            pairs.debts_of(leaver.handle).farewell = farewell_of(scene, leaver, pair);
        }
    }
    for (const Leaver& leaver : leavers) {
        pairs.try_to_leave(leaver.handle);
    }
}

void Recipient::fill(protocol::ReliableStream& stream, const WallCatalog& catalog,
                     std::size_t bytes) {
    // The stream's window lets little go at once, however large the budget.
    constexpr std::size_t most_bytes = 8000;
    while (stream.unsent() < std::min(bytes, most_bytes)) {
        const bool has_event = outbox.is_ready(pairs, sent.acked_tick());
        if (!has_event && !walls.is_behind()) {
            return;
        }
        walls_lead_ = has_event && walls.is_behind() ? walls_lead_ : 0;
        const std::uint64_t before = stream.queued();
        if (walls.is_behind() && walls_lead_ <= 0) {
            walls.send_step(catalog, features.has(protocol::Feature::wall_batches), stream);
            walls_lead_ += static_cast<std::int64_t>(stream.queued() - before);
        } else {
            outbox.send_next(features.has(protocol::Feature::parts), stream, pairs);
            walls_lead_ -= static_cast<std::int64_t>(stream.queued() - before);
        }
    }
}

void Recipient::prefetch(const world::ReadOnlyWorld& world) const {
    if (own_ != no_slot) {
        base::prefetch(&world.entities[own_]);
    }
    base::prefetch(pairs.cursors);
    base::prefetch(changes_);
    if (!changes_.empty()) {
        pairs.prefetch_index();
    }
    outbox.prefetch();
    sent.prefetch_all();
}

}  // namespace ambit::replication
