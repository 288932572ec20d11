#pragma once

#include <ambit/rules/game_rules.hpp>

namespace ambit {

namespace codec {
struct Keyframe;
}

namespace client {
class ReplicaTable;
}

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

    /// The property's latest value: 0 or empty if this client is not in the property's audience.
    /// Throws std::invalid_argument if the kind has no such property.
    [[nodiscard]] const Value& get(std::string_view property) const;
    /// The latest value of every property, in the order of `Kind::properties`.
    [[nodiscard]] std::span<const Value> values() const { return values_; }

    /// Empty for a moment before the entity came into view, or after it left.
    [[nodiscard]] std::optional<Pose> pose_at(Moment moment) const;
    /// The tick of the newest movement update (keyframe) received for the entity.
    [[nodiscard]] Tick updated_at() const;

private:
    friend class client::ReplicaTable;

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
};

}  // namespace ambit
