#include "server/replication/events/outbox.hpp"

#include "proto/codec/row.hpp"

namespace ambit::replication {
namespace {

/// No more than it takes in the stream.
std::size_t least_bytes_of(const world::GameEvent& event) {
    return event.data.size() + 3;
}

enum class Readiness : std::uint8_t { ready, waiting, moot };

Readiness readiness_of(EntityId entity, Handle handle, bool is_new, const Pairs& pairs) {
    // A handle cannot change hands within a tick.
    if (handle == no_handle || (is_new && pairs.cursors[handle].is_live)) {
        return Readiness::ready;
    }
    const Pair& pair = pairs.pairs[handle];
    if (pair.entity != entity) {
        return Readiness::moot;
    }
    if (pair.is_in_set()) {
        return pair.delivered ? Readiness::ready : Readiness::waiting;
    }
    // An event about an entity that has just been destroyed is still sent, along with the leave.
    return pair.destroyed && pair.delivered ? Readiness::ready : Readiness::moot;
}

}  // namespace

void Outbox::add_reliable(std::shared_ptr<const world::GameEvent> event, Handle about,
                          std::uint32_t revision, Tick after, Pairs& pairs) {
    if (about != no_handle) {
        pairs.owe_event(about, revision);
    }
    backlog_ += least_bytes_of(*event);
    reliable_.push({std::move(event), about, revision, after});
}

void Outbox::add_entries(const world::Entity& entity, Audience access, Handle about, Pairs& pairs) {
    if ((pairs.find_debts(about) != nullptr || EntryFeed::is_wanted(entity, access)) &&
        pairs.debts_of(about).entries.catch_up(entity, access)) {
        ++pairs.debts_of(about).events;
        ++backlog_;
        reliable_.push({nullptr, about});
    }
}

void Outbox::add_unreliable(std::string_view packed, EntityId entity, Handle about, Tick now) {
    if (unreliable_.size() < max_unreliable) {
        unreliable_.push_back({packed, now, entity, about});
    } else {
        ++dropped_;
    }
}

bool Outbox::is_ready(const Pairs& pairs, Tick acked_tick) const {
    if (reliable_.empty() || acked_tick < reliable_.front().after) {
        return false;
    }
    const auto& [event, about, revision, after] = reliable_.front();
    // Entries need only the enter, so any revision that the client has will do.
    return about == no_handle ||
           pairs.has_delivered(about, event ? revision : pairs.pairs[about].acked_revision);
}

void Outbox::send_entries(protocol::ReliableStream& stream, Pairs& pairs) {
    const Handle about = reliable_.front().about;
    wire::ServerMessage message;
    wire::EntryChanges& changes = *message.mutable_entries();
    changes.set_entity(pairs.pairs[about].entity);
    // One message carries the last changes of an entity that is leaving. The rest of a large
    // collection would only keep it on the screen, and hold up the events behind it.
    const bool is_last = !pairs.pairs[about].is_in_set();
    const bool has_more = pairs.debts_of(about).entries.write_next(changes, is_last);
    if (changes.reset() || !changes.entries().empty()) {
        [[maybe_unused]] const bool fits = stream.send(message.SerializeAsString());
        AMBIT_ASSERT(fits);
    }
    if (!has_more) {
        --backlog_;
        in_stream_.push({stream.queued(), reliable_.pop().about});
        // If the turn had nothing to send, no acknowledgement will come to settle it.
        note_delivered(stream, pairs);
    }
}

void Outbox::send_next(bool in_parts, protocol::ReliableStream& stream, Pairs& pairs) {
    if (reliable_.front().event == nullptr) {
        send_entries(stream, pairs);
        return;
    }
    const world::GameEvent& event = *reliable_.front().event;
    const bool is_long = in_parts && event.data.size() > part_bytes;
    wire::ServerMessage message;
    if (unsent_parts_.empty()) {
        codec::write_event(event.type, event.data, event.about, *message.mutable_event());
        message.mutable_event()->set_request(event.request);
        message.mutable_event()->set_rejected(event.rejected);
        unsent_parts_ = is_long ? message.SerializeAsString() : "";
    }
    if (is_long) {
        message.mutable_part()->set_data(unsent_parts_.substr(0, part_bytes));
        message.mutable_part()->set_last(unsent_parts_.erase(0, part_bytes).empty());
    }
    [[maybe_unused]] const bool fits = stream.send(message.SerializeAsString());
    AMBIT_ASSERT(fits);
    if (unsent_parts_.empty()) {
        unsent_parts_.shrink_to_fit();
        backlog_ -= least_bytes_of(event);
        if (const Handle about = reliable_.pop().about; about != no_handle) {
            in_stream_.push({stream.queued(), about});
        }
    }
}

void Outbox::note_delivered(const protocol::ReliableStream& stream, Pairs& pairs) {
    while (!in_stream_.empty() && in_stream_.front().end <= stream.delivered()) {
        pairs.note_event_delivered(in_stream_.pop().about);
    }
}

std::size_t Outbox::write_unreliable(const Pairs& pairs, Tick now, Tick lifetime, std::size_t room,
                                     codec::PacketTail& tail) {
    std::size_t used = 0;
    std::erase_if(unreliable_, [&](const Unreliable& waiting) {
        const Readiness readiness =
            readiness_of(waiting.entity, waiting.about, waiting.since == now, pairs);
        if (now - waiting.since > lifetime) {
            // One that waited for a silent client to acknowledge an enter did not lack room.
            dropped_ += readiness == Readiness::ready ? 1 : 0;
            return true;
        }
        if (readiness != Readiness::ready) {
            return readiness == Readiness::moot;
        }
        if (used + waiting.packed.size() > room) {
            return false;
        }
        tail.add_event(waiting.packed);
        used += waiting.packed.size();
        return true;
    });
    return used;
}

}  // namespace ambit::replication
