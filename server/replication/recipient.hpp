#pragma once

#include "proto/features.hpp"
#include "server/replication/events/outbox.hpp"
#include "server/replication/pacing/sent_log.hpp"
#include "server/replication/scene.hpp"
#include "server/replication/walls/wall_feed.hpp"

namespace ambit::replication {

/// One client's replication state: what it should hold, what it has been sent, and what it has
/// acknowledged. `sequence` is always that of the next packet.
class Recipient {
public:
    /// An entity that has left the set in this tick.
    struct Leaver {
        Handle handle = no_handle;
        Slot slot = no_slot;
        /// Whether the client may lack its last state, or the state that its events speak of.
        bool needs_farewell = false;
        bool was_live = false;
    };
    /// A worker's buffers for `update`.
    struct Scratch {
        std::vector<EventIndex::Found> events;
        std::vector<Leaver> leavers;
    };

    explicit Recipient(const Settings& settings) : sent(1.0 / settings.server.tick_rate) {}

    /// Starts with whatever the seat's set already holds.
    void start(const world::ReadOnlyWorld& world, const world::Seat& seat, std::uint64_t sequence);

    /// In handoff.cpp. Reading takes the place of `start`, and throws std::invalid_argument if what
    /// the other node wrote is not valid.
    void write(const Tracks& tracks, mesh::Connection& out) const;
    void read(const mesh::Connection& in, const world::ReadOnlyWorld& world,
              std::uint64_t sequence);

    /// Takes this client's part of the tick's enters and leaves, for the next `update`.
    void add_changes(std::span<const Change> changes) { changes_.push_back(changes); }
    /// Brings the pairs up to date with those changes, and with the seat's entity and groups. With
    /// `takes_events`, it queues the client's share of the tick's events.
    void update(const Scene& scene, const world::Seat& seat, bool takes_events,
                std::uint64_t sequence, Scratch& scratch);

    /// Fills the stream until `bytes` are waiting to be sent, from the walls and the reliable
    /// events in equal shares. Nothing is queued sooner than that, so neither waits long behind the
    /// other.
    void fill(protocol::ReliableStream& stream, const WallCatalog& catalog, std::size_t bytes);

    [[nodiscard]] Tick started_at() const { return started_at_; }
    /// The entity that the client controlled at the last `update`, or `no_slot`.
    [[nodiscard]] Slot own() const { return own_; }
    [[nodiscard]] std::size_t set_size() const { return pairs.size() - (own_ != no_slot ? 1 : 0); }

    /// Starts fetching what `update` and a snapshot will need.
    void prefetch(const world::ReadOnlyWorld& world) const;

    protocol::Features features;
    /// Whose turn it is when the budget binds: the nearest updates, or those that have waited
    /// longest.
    bool favours_near = true;
    Pairs pairs;
    SentLog sent;
    Outbox outbox;
    WallFeed walls;

private:
    /// What is kept for a while after a handoff.
    struct Inheritance {
        Tick since = 0;
        /// By handle, the tick of the acknowledged keyframe. Only until the first update.
        std::optional<std::vector<Tick>> keyframes;
        /// By node, the last tick whose events the client was given by its old node.
        std::map<std::uint32_t, Tick> heard;
    };

    /// The first update after a handoff, in place of the step's enters: brings the pairs into line
    /// with this node's set, and gives the entities that have left it.
    std::vector<EntityId> settle_in(const Scene& scene, const world::Seat& seat,
                                    std::uint64_t sequence);
    [[nodiscard]] bool is_new_to_client(const world::News::AddressedEvent& event,
                                        ObserverId observer) const;
    void take_events(const Scene& scene, const world::Seat& seat, Scratch& scratch);
    void enter(const world::ReadOnlyWorld& world, const world::Seat& seat, EntityId entity,
               Slot slot, std::uint64_t sequence);
    /// The client's groups have changed, and with them what it may be told.
    void review_access(const world::ReadOnlyWorld& world, const world::Seat& seat,
                       std::uint64_t sequence);
    void take_entries(const world::ReadOnlyWorld& world, const world::Seat& seat, Handle handle);
    void leave(const Scene& scene, const world::Seat& seat, EntityId entity, bool destroyed,
               std::uint64_t sequence, Scratch& scratch);
    void see_off(const Scene& scene, std::span<const Leaver> leavers);

    std::vector<std::span<const Change>> changes_;
    Tick started_at_ = 0;
    Slot own_ = no_slot;
    std::uint32_t seat_revision_ = 0;
    /// How many more bytes the stream has had of walls than of events, while both were waiting.
    std::int64_t walls_lead_ = 0;
    std::unique_ptr<Inheritance> inheritance_;
};

}  // namespace ambit::replication
