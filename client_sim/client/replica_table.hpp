#pragma once

#include <ambit/client/client.hpp>

#include <unordered_map>

namespace ambit::wire {
class Entity;
class ServerPacket;
}  // namespace ambit::wire

namespace ambit::client {

/// The entities that a client holds, and the rules by which snapshots change them in whatever order
/// they arrive. docs/protocol.md states the rules.
class ReplicaTable {
public:
    struct Notification {
        enum class Type : std::uint8_t { entered, changed, left, destroyed };

        Type type;
        const Replica* entity;
    };

    /// False if some of the packet could not be used, so that it must not be acknowledged. Appends
    /// to `notifications`, whose entities last until `forget_before`.
    bool apply(const wire::ServerPacket& packet, std::uint64_t sequence, const ServerInfo& server,
               std::vector<Notification>& notifications);

    /// Lets go of the entities that have left, once they are no longer drawn.
    void forget_before(Moment moment);

    [[nodiscard]] std::span<const Replica* const> in_view() const { return in_view_; }
    [[nodiscard]] std::span<const std::unique_ptr<Replica>> fading() const { return fading_; }
    [[nodiscard]] const Replica* find(EntityId entity) const;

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
    /// True if any value changed.
    static bool take_values(Replica& entity, const wire::Entity& in, bool whole,
                            std::uint64_t sequence);
    static void take_keyframe(Replica& entity, const codec::Keyframe& keyframe);

    std::vector<HandleState> handles_;
    std::vector<const Replica*> in_view_;
    std::unordered_map<EntityId, Replica*> by_id_;
    std::vector<std::unique_ptr<Replica>> fading_;
};

}  // namespace ambit::client
