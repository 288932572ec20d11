#pragma once

#include "client_sim/client/replica_values.hpp"
#include "server/rules/movement.hpp"

#include <ambit/client/client.hpp>

namespace ambit::wire {
class Entity;
class ServerPacket;
}  // namespace ambit::wire

namespace ambit::client {

/// A figure, in the coordinates of a carrier unless that is 0.
struct Placed {
    Figure figure;
    EntityId carrier = 0;
    bool passable = false;
};

/// Puts a figure on its carrier, and that on its own. `find(id)` gives each carrier's `Placed`.
template <class Find>
std::optional<Figure> figure_in_world(std::optional<Placed> placed, Find find) {
    for (int depth = 0; placed && placed->carrier != 0; ++depth) {
        const Figure local = placed->figure;
        placed = depth < rules::max_riding_depth ? find(placed->carrier) : std::nullopt;
        if (placed) {
            placed->figure = rules::on_carrier(placed->figure, local);
        }
    }
    return placed ? std::optional(placed->figure) : std::nullopt;
}

inline std::optional<Pose> pose_of(const std::optional<Figure>& figure) {
    return figure ? std::optional(figure->pose()) : std::nullopt;
}

/// The entities that a client holds, and the rules by which snapshots change them in whatever order
/// they arrive. docs/protocol.md states the rules.
class ReplicaTable {
public:
    struct Notification {
        enum class Type : std::uint8_t { entered, changed, left, destroyed };

        Type type;
        const Replica* entity;
        ReplicaValues::Changes changes;
        /// With the enter of a projectile that this client launched: its input and its origin.
        std::optional<std::pair<Tick, Figure>> launch;
    };

    ReplicaTable() = default;
    ReplicaTable(const ReplicaTable&) = delete;
    ReplicaTable& operator=(const ReplicaTable&) = delete;
    ~ReplicaTable() = default;

    /// False if some of the packet could not be used, so that it must not be acknowledged. Appends
    /// to `notifications`, whose entities last until `forget_before`.
    bool apply(const wire::ServerPacket& packet, std::uint64_t sequence, const ServerInfo& server,
               std::vector<Notification>& notifications);

    /// False if the message is not valid.
    bool apply(const wire::EntryChanges& in, std::vector<Notification>& notifications);

    /// Lets go of the entities that have left, once they are no longer drawn.
    void forget_before(Moment moment);

    [[nodiscard]] std::span<const Replica* const> in_view() const { return in_view_; }
    [[nodiscard]] std::span<const std::unique_ptr<Replica>> fading() const { return fading_; }
    [[nodiscard]] const Replica* find(EntityId entity) const;
    /// Also finds an entity that has left, if it was still there at that moment.
    [[nodiscard]] std::optional<Placed> placed_at(EntityId entity, Moment moment) const;
    static std::optional<Placed> placed_at(const Replica& entity, Moment moment) {
        return entity.placed_at(moment);
    }

    /// A stand-in for a projectile that the server has yet to send. It is in none of the lists.
    static std::unique_ptr<Replica> stand_in(EntityId id, std::span<const Kind> kinds,
                                             std::uint32_t kind);
    /// Notes which stand-in one of the table's entities has replaced.
    void set_launched_as(const Replica& entity, EntityId stand_in);
    /// Where its last keyframe puts an entity, even one that has left; empty for a rider.
    static std::optional<Vec3> last_position_of(const Replica& entity);

private:
    struct HandleState {
        std::unique_ptr<Replica> entity;
        /// One more than the sequence of the last enter or leave that was applied.
        std::uint64_t changed = 0;
        std::uint64_t since = 0;
    };
    /// The packet being applied.
    struct Arrival {
        Tick tick;
        std::uint64_t sequence;
        const ServerInfo& server;
        std::vector<Notification>& notifications;
    };

    /// Null for one that is out of range.
    HandleState* handle_at(std::uint32_t number);
    bool leave(std::uint32_t number, Notification::Type type, const Arrival& arrival);
    void vacate(HandleState& handle, Notification::Type type, const Arrival& arrival);
    bool enter(const wire::Entity& in, const Arrival& arrival);
    bool change(const wire::Entity& in, const Arrival& arrival);
    /// A process with thousands of clients has none of them in its cache.
    void prefetch_rows(const wire::ServerPacket& packet) const;
    bool apply_rows(const wire::ServerPacket& packet, const Arrival& arrival);
    /// Null if the packet does not speak of the handle's present entity; `usable` is cleared if it
    /// speaks of one that has not arrived.
    Replica* subject_of(std::uint32_t number, const Arrival& arrival, bool& usable);
    static void note_changes(const Replica& entity, ReplicaValues::Changes changes,
                             std::vector<Notification>& notifications);
    void note_presence(EntityId entity, const Arrival& arrival);
    static void take_keyframe(Replica& entity, const codec::Keyframe& keyframe);

    std::vector<HandleState> handles_;
    std::vector<const Replica*> in_view_;
    ReplicaValues::Held by_id_;
    ReplicaValues values_{by_id_};
    std::vector<std::unique_ptr<Replica>> fading_;
};

}  // namespace ambit::client
