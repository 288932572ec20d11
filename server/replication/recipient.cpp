#include "server/replication/recipient.hpp"

#include "proto/protocol.hpp"
#include "server/base/assert.hpp"

namespace ambit::replication {
namespace {

constexpr std::size_t max_unacknowledged_leaves = 16384;

}  // namespace

void Recipient::start(const world::ReadOnlyWorld& world, const world::Seat& seat,
                      std::uint64_t sequence) {
    seat_revision_ = seat.revision;
    std::vector<EntityId> members;
    static_cast<void>(world.interest.set_of(seat.info.observer, members));
    for (const EntityId entity : members) {
        pairs.enter(entity, world.slots.find(entity), sequence);
    }
}

void Recipient::update(const Scene& scene, const world::Seat& seat, std::uint64_t sequence) {
    const world::ReadOnlyWorld& world = scene.world;
    // An entity that the client gives up or takes over moves between being its own and being in its
    // set. Leaving before entering makes that one pair throughout.
    const bool own_changed = own_ != seat.entity;
    if (own_changed && own_ != no_slot) {
        pairs.leave(own_, !world.entities[own_].alive, sequence);
    }
    for (const std::span<const Change> run : changes_) {
        for (const Change& change : run) {
            const Slot slot = world.slots.find(change.entity);
            if (change.entered) {
                pairs.enter(change.entity, slot, sequence);
            } else {
                pairs.leave(slot, change.reason == Reason::destroyed, sequence);
            }
        }
    }
    changes_.clear();
    own_ = seat.entity;
    if (own_changed && own_ != no_slot) {
        pairs.enter(world.entities[own_].id, own_, sequence);
    }
    if (std::exchange(seat_revision_, seat.revision) != seat.revision) {
        recheck_access(scene, seat, pairs, sequence);
    }
    AMBIT_ASSERT(set_size() == world.interest.set_size(seat.info.observer));
}

bool Recipient::is_too_far_behind() const {
    return pairs.leaving() > max_unacknowledged_leaves ||
           pairs.pairs.size() > protocol::max_handles;
}

void Recipient::prefetch(const world::ReadOnlyWorld& world, std::uint64_t sequence) const {
    if (own_ != no_slot) {
        base::prefetch(&world.entities[own_]);
    }
    base::prefetch(pairs.cursors);
    base::prefetch(changes_);
    outbox.prefetch();
    sent.prefetch_next(sequence);
}

}  // namespace ambit::replication
