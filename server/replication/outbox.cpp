#include "server/replication/outbox.hpp"

#include "proto/codec/row.hpp"
#include "proto/reliable_stream.hpp"

namespace ambit::replication {
namespace {

enum class Readiness : std::uint8_t { ready, waiting, moot };

Readiness readiness_of(const world::GameEvent& event, const world::ReadOnlyWorld& world,
                       const Pairs& pairs) {
    if (event.about == 0) {
        return Readiness::ready;
    }
    const Slot slot = world.slots.find(event.about);
    if (const Handle handle = slot != no_slot ? pairs.find(slot) : no_handle; handle != no_handle) {
        return pairs.pairs[handle].delivered ? Readiness::ready : Readiness::waiting;
    }
    // An event about an entity that was destroyed in this tick is still sent, along with the leave.
    const Handle handle = pairs.find_leaving(event.about);
    const bool just_destroyed =
        handle != no_handle && slot != no_slot && pairs.pairs[handle].destroyed;
    return just_destroyed && pairs.pairs[handle].delivered ? Readiness::ready : Readiness::moot;
}

}  // namespace

void Outbox::add(const std::shared_ptr<const world::GameEvent>& event, Tick now) {
    if (event->reliable) {
        reliable_.push_back({event, now});
    } else if (unreliable_.size() < max_waiting) {
        unreliable_.push_back({event, now});
    } else {
        ++dropped_;
    }
}

bool Outbox::release_reliable(const world::ReadOnlyWorld& world, const Pairs& pairs,
                              protocol::ReliableStream& stream) {
    auto next = reliable_.begin();
    for (; next != reliable_.end(); ++next) {
        const world::GameEvent& event = *next->event;
        const Readiness readiness = readiness_of(event, world, pairs);
        if (readiness == Readiness::waiting) {
            break;
        }
        if (readiness == Readiness::ready) {
            wire::ServerMessage message;
            codec::write_event(event.type, event.data, event.about, *message.mutable_event());
            if (!stream.send(message.SerializeAsString())) {
                return false;
            }
        }
    }
    reliable_.erase(reliable_.begin(), next);
    return reliable_.size() <= max_waiting;
}

std::size_t Outbox::write_unreliable(const world::ReadOnlyWorld& world, const Pairs& pairs,
                                     std::size_t room, wire::ServerPacket& packet) {
    std::size_t used = 0;
    std::erase_if(unreliable_, [&](const QueuedEvent& waiting) {
        const world::GameEvent& event = *waiting.event;
        if (world.tick() - waiting.since > world.settings.server.tick_rate) {
            // One that waited for a silent client to acknowledge an enter did not lack room.
            dropped_ += readiness_of(event, world, pairs) == Readiness::ready ? 1 : 0;
            return true;
        }
        const std::size_t size = codec::most_event_bytes(event.type, event.data, event.about);
        const Readiness readiness =
            used + size <= room ? readiness_of(event, world, pairs) : Readiness::waiting;
        if (readiness == Readiness::ready) {
            codec::write_event(event.type, event.data, event.about, *packet.add_events());
            used += size;
        }
        return readiness != Readiness::waiting;
    });
    return used;
}

}  // namespace ambit::replication
