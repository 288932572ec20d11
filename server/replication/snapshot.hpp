#pragma once

#include "server/replication/sent_log.hpp"
#include "server/world/read_only_world.hpp"

#include <span>

namespace ambit::wire {
class Entity;
class ServerPacket;
}  // namespace ambit::wire

namespace ambit::replication {

/// What a tick's snapshots are made from. Nothing in it changes while they are.
struct Scene {
    const world::ReadOnlyWorld& world;
    const Tracks& tracks;
    /// Under overload: far entities are updated half as often.
    bool thin_far_updates = false;
};

/// One client's snapshot, in three steps: list what it lacks, choose what the budget allows, and
/// encode that into packets. A worker uses one for client after client.
class Snapshot {
public:
    struct Item {
        enum class Form : std::uint8_t { row, whole, enter, leave };

        SentItem sent;
        Form form = Form::row;
        /// No less than it takes in a packet.
        std::uint16_t bytes = 0;
        std::uint16_t urgency = 0;
    };

    Snapshot();
    Snapshot(Snapshot&&) noexcept;
    ~Snapshot();

    /// `sequence` is that of the next packet. With no seat, the snapshot is empty.
    void list(const Scene& scene, const world::Seat* seat, Pairs& pairs, std::uint64_t sequence);
    [[nodiscard]] std::size_t bytes_wanted() const { return bytes_wanted_; }

    /// Keeps the most pressing items that fit, and gives the rest more priority for the next tick.
    void choose(const Scene& scene, Pairs& pairs, std::size_t bytes);
    [[nodiscard]] std::span<const Item> held_back() const { return held_back_; }

    /// Writes chosen items until `room` is used, and notes them as sent.
    void encode(const Scene& scene, Pairs& pairs, std::size_t room, wire::ServerPacket& packet,
                SentLog& log);
    [[nodiscard]] bool is_done() const { return next_ == items_.size(); }

private:
    std::optional<Item> item_for(const Scene& scene, const world::Seat& seat, Pairs& pairs,
                                 Handle handle, std::uint64_t sequence);

    const world::Seat* seat_ = nullptr;
    std::vector<Handle> changed_;
    std::vector<Item> items_;
    std::vector<Item> held_back_;
    std::size_t bytes_wanted_ = 0;
    std::size_t next_ = 0;
    /// For measuring.
    std::unique_ptr<wire::Entity> trial_;
};

/// Has every pair checked for a change in what the client may see of it.
void recheck_access(const Scene& scene, const world::Seat& seat, Pairs& pairs,
                    std::uint64_t sequence);

}  // namespace ambit::replication
