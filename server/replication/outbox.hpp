#pragma once

#include "server/base/prefetch.hpp"
#include "server/replication/pairs.hpp"
#include "server/world/read_only_world.hpp"

namespace ambit::wire {
class ServerPacket;
}

namespace ambit::protocol {
class ReliableStream;
}

namespace ambit::replication {

/// The events on their way to one client. One that is about an entity waits until the client has
/// acknowledged that entity's enter, and is dropped if the entity leaves first.
class Outbox {
public:
    /// Of each delivery. Past it, an unreliable event is dropped and a reliable one is a backlog.
    static constexpr std::size_t max_waiting = 4096;

    void add(const std::shared_ptr<const world::GameEvent>& event, Tick now);

    /// Moves the reliable events that are ready into the stream. False if they are too many.
    [[nodiscard]] bool release_reliable(const world::ReadOnlyWorld& world, const Pairs& pairs,
                                        protocol::ReliableStream& stream);

    /// Writes the unreliable events that are ready and fit, and returns the bytes used. One that
    /// has waited a second is dropped.
    std::size_t write_unreliable(const world::ReadOnlyWorld& world, const Pairs& pairs,
                                 std::size_t room, wire::ServerPacket& packet);

    void prefetch() const { base::prefetch_line(unreliable_.data()); }

    /// Unreliable events that were dropped for want of room, since the last call.
    std::uint32_t take_dropped() { return std::exchange(dropped_, 0); }

private:
    struct QueuedEvent {
        std::shared_ptr<const world::GameEvent> event;
        Tick since = 0;
    };

    std::vector<QueuedEvent> reliable_;
    std::vector<QueuedEvent> unreliable_;
    std::uint32_t dropped_ = 0;
};

}  // namespace ambit::replication
