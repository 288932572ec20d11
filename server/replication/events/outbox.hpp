#pragma once

#include "proto/reliable_stream.hpp"
#include "server/base/ring.hpp"
#include "server/replication/pairs.hpp"

namespace ambit::mesh {
class Outbox;
}

namespace ambit::replication {

/// The events on their way to one client. One that is about an entity waits until the client has
/// acknowledged that entity's enter; a reliable one waits for its properties too.
class Outbox {
public:
    /// Past this many, an unreliable event is dropped.
    static constexpr std::size_t max_unreliable = 4096;

    /// `about` is the pair of the entity that it is about, or `no_handle`. `revision` is that
    /// entity's. It also waits until the client has acknowledged a packet of the tick `after`.
    void add_reliable(std::shared_ptr<const world::GameEvent> event, Handle about,
                      std::uint32_t revision, Tick after, Pairs& pairs);
    /// Queues a turn for the entity's collections, if the client lacks any of their changes. They
    /// keep their place among the reliable events, so an event never arrives before its cause.
    void add_entries(const world::Entity& entity, Audience access, Handle about, Pairs& pairs);
    /// The packed event must stay valid for `lifetime` ticks, as given to `write_unreliable`.
    void add_unreliable(std::string_view packed, EntityId entity, Handle about, Tick now);

    /// Whether the next reliable event may go.
    [[nodiscard]] bool is_ready(const Pairs& pairs, Tick acked_tick) const;
    /// Puts that event in the stream or, with `in_parts`, the next part of a long one.
    void send_next(bool in_parts, protocol::ReliableStream& stream, Pairs& pairs);
    /// Lets go the leaves that were waiting for what the stream has now delivered.
    void note_delivered(const protocol::ReliableStream& stream, Pairs& pairs);

    /// The size of the reliable events that are not yet in the stream.
    [[nodiscard]] std::size_t backlog() const { return backlog_; }

    /// Writes the unreliable events that are ready and fit, and returns the bytes used. One that
    /// has waited for more than `lifetime` ticks is dropped.
    std::size_t write_unreliable(const Pairs& pairs, Tick now, Tick lifetime, std::size_t room,
                                 codec::PacketTail& tail);

    void prefetch() const { base::prefetch_line(unreliable_.data()); }

    /// Unreliable events that were dropped for want of room, since the last call.
    std::uint32_t take_dropped() { return std::exchange(dropped_, 0); }

    /// In handoff.cpp. Unreliable events are left behind. Reading adds to the pairs' debts.
    void write(mesh::Outbox& out) const;
    void read(const mesh::Outbox& in, Pairs& pairs);

private:
    static constexpr std::size_t part_bytes = 1200;

    struct Reliable {
        /// Null for a turn of entries.
        std::shared_ptr<const world::GameEvent> event;
        Handle about = no_handle;
        std::uint32_t revision = 0;
        Tick after = 0;
    };
    struct Unreliable {
        std::string_view packed;
        Tick since = 0;
        EntityId entity = 0;
        Handle about = no_handle;
    };
    /// An event about an entity, and where it ends in the stream.
    struct InStream {
        std::uint64_t end = 0;
        Handle about = no_handle;
    };

    void send_entries(protocol::ReliableStream& stream, Pairs& pairs);

    std::vector<Unreliable> unreliable_;
    std::uint32_t dropped_ = 0;
    std::size_t backlog_ = 0;
    Ring<Reliable> reliable_;
    Ring<InStream> in_stream_;
    /// What is left of the first reliable event's message, once its first part has gone.
    std::string unsent_parts_;
};

}  // namespace ambit::replication
