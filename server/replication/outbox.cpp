#include "server/replication/outbox.hpp"

#include "proto/messages.pb.h"
#include "proto/protocol.hpp"
#include "proto/reliable_stream.hpp"

namespace ambit::replication {
namespace {

enum class Readiness : std::uint8_t { ready, waiting, moot };

Readiness readiness_of(const world::Event& event, const world::State& world, const Pairs& pairs) {
    if (event.about == 0) {
        return Readiness::ready;
    }
    const Slot slot = world.slots.find(event.about);
    if (const Handle handle = slot != no_slot ? pairs.find(slot) : no_handle; handle != no_handle) {
        return pairs.pairs[handle].delivered ? Readiness::ready : Readiness::waiting;
    }
    // The last words about an entity go out beside its leave.
    const Handle handle = pairs.find_leaving(event.about);
    const bool just_destroyed =
        handle != no_handle && slot != no_slot && pairs.pairs[handle].destroyed;
    return just_destroyed && pairs.pairs[handle].delivered ? Readiness::ready : Readiness::moot;
}

void write_event(const world::Event& event, wire::Event& out) {
    out.set_type(event.type);
    out.set_data(event.data);
    out.set_entity(event.about);
}

}  // namespace

void Outbox::add(const std::shared_ptr<const world::Event>& event, Tick now) {
    if (event->reliable) {
        reliable_.push_back({event, now});
    } else if (unreliable_.size() < max_waiting) {
        unreliable_.push_back({event, now});
    } else {
        ++dropped_;
    }
}

bool Outbox::release_reliable(const world::State& world, const Pairs& pairs,
                              protocol::ReliableStream& stream) {
    auto next = reliable_.begin();
    for (; next != reliable_.end(); ++next) {
        const Readiness readiness = readiness_of(*next->event, world, pairs);
        if (readiness == Readiness::waiting) {
            break;
        }
        if (readiness == Readiness::ready) {
            wire::ServerMessage message;
            write_event(*next->event, *message.mutable_event());
            if (!stream.send(message.SerializeAsString())) {
                return false;
            }
        }
    }
    reliable_.erase(reliable_.begin(), next);
    return reliable_.size() <= max_waiting;
}

std::size_t Outbox::write_unreliable(const world::State& world, const Pairs& pairs,
                                     std::size_t room, wire::ServerPacket& packet) {
    using protocol::field_bytes;
    using protocol::varint_bytes;
    std::size_t used = 0;
    std::erase_if(unreliable_, [&](const Waiting& waiting) {
        const world::Event& event = *waiting.event;
        if (world.tick() - waiting.since > world.settings.server.tick_rate) {
            // One that waited for a silent client to acknowledge an enter did not lack room.
            dropped_ += readiness_of(event, world, pairs) == Readiness::ready ? 1 : 0;
            return true;
        }
        const std::size_t size =
            field_bytes(2 + varint_bytes(event.type) + varint_bytes(event.about) +
                        field_bytes(event.data.size()));
        const Readiness readiness =
            used + size <= room ? readiness_of(event, world, pairs) : Readiness::waiting;
        if (readiness == Readiness::ready) {
            write_event(event, *packet.add_events());
            used += size;
        }
        return readiness != Readiness::waiting;
    });
    return used;
}

}  // namespace ambit::replication
