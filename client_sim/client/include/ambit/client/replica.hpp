#pragma once

#include <ambit/rules/game_rules.hpp>

namespace ambit {

namespace codec {
struct Keyframe;
}

namespace client {
class ReplicaTable;
class ReplicaValues;
struct Placed;
}  // namespace client

/// A change to one property, or to one entry of a collection.
struct PropertyChange {
    PropertyId id{};
    std::string_view name;
    /// Only for an entry.
    std::optional<EntryKey> key;
    /// `old_value` is empty only for an entry that is new, and `value` for one that is erased.
    std::optional<Value> old_value;
    std::optional<Value> value;
};

/// A client's copy of an entity. Any call that changes the `Client` may destroy it, so store its id
/// rather than a pointer.
class Replica {
public:
    Replica(EntityId id, const Kind& kind);
    Replica(const Replica&) = delete;
    Replica& operator=(const Replica&) = delete;
    ~Replica();

    [[nodiscard]] EntityId id() const { return id_; }
    [[nodiscard]] const Kind& kind() const { return *kind_; }
    /// The kind's place in `ServerInfo::kinds`.
    [[nodiscard]] std::uint32_t kind_index() const { return kind_index_; }

    /// The property's latest value: 0 or empty if this client is not in the property's audience.
    /// Throws std::invalid_argument if the kind has no such property.
    [[nodiscard]] const Value& get(std::string_view property) const;
    [[nodiscard]] const Value& get(PropertyId property) const;
    /// The latest entries of a collection: none if this client is not in its audience.
    [[nodiscard]] const Entries& entries(PropertyRef collection) const;
    /// The latest value of every property, in the order of `Kind::properties`.
    [[nodiscard]] std::span<const Value> values() const { return values_; }

    /// Empty for a moment before the entity came into view, or after it left.
    [[nodiscard]] std::optional<Pose> pose_at(Moment moment) const;
    /// The same with height, pitch, roll and posture.
    [[nodiscard]] std::optional<Figure> figure_at(Moment moment) const;
    /// What it rides on, by the latest news. `pose_at` is in the world's coordinates all the same.
    [[nodiscard]] std::optional<EntityId> carrier() const;
    /// For a projectile that this client showed early, the id that `Client::launch` gave. It is the
    /// same before and after the server's copy arrives, so key a sprite on it.
    [[nodiscard]] std::optional<EntityId> launched_as() const;
    /// The tick of the newest movement update (keyframe) received for the entity.
    [[nodiscard]] Tick updated_at() const;

private:
    friend class client::ReplicaTable;
    friend class client::ReplicaValues;

    /// In its carrier's coordinates, if it had one then.
    [[nodiscard]] std::optional<client::Placed> placed_at(Moment moment) const;

    EntityId id_;
    const Kind* kind_;
    std::vector<codec::Keyframe> keyframes_;
    /// How many ticks past a keyframe the position may be extrapolated.
    float max_ticks_ahead_ = 0;
    std::optional<Tick> left_at_;
    std::vector<Value> values_;
    std::optional<std::uint64_t> values_sequence_;
    /// This replica's index in `ReplicaTable`'s list of entities in view.
    std::size_t index_ = 0;
    std::uint32_t handle_ = 0;
    std::uint32_t kind_index_ = 0;
    /// By the index of the property; empty for a kind with no collection.
    std::vector<Entries> entries_;
    /// Where to find its carrier.
    const client::ReplicaTable* table_ = nullptr;
    /// 0 for none.
    EntityId launched_as_ = 0;
};

}  // namespace ambit
