#pragma once

#include <ambit/rules/game_rules.hpp>

namespace ambit {

namespace rules {
struct Keyframe;
}

namespace client {
class ReplicaTable;
}

/// A client's copy of an entity. Keep its id, not its address, past a call that changes the client.
class Replica {
public:
    Replica(EntityId id, const Kind& kind);
    Replica(const Replica&) = delete;
    Replica& operator=(const Replica&) = delete;
    ~Replica();

    [[nodiscard]] EntityId id() const { return id_; }
    [[nodiscard]] const Kind& kind() const { return *kind_; }

    /// The latest value: 0 or empty if it is not for this client's eyes. Throws
    /// std::invalid_argument if the kind has no such property.
    [[nodiscard]] const Value& get(std::string_view property) const;
    /// In the order of the kind's properties.
    [[nodiscard]] std::span<const Value> values() const { return values_; }

    /// Empty before the entity came into view, and after it left.
    [[nodiscard]] std::optional<Pose> pose_at(Moment moment) const;
    /// The tick of the latest news of its movement.
    [[nodiscard]] Tick updated_at() const;

private:
    friend class client::ReplicaTable;

    EntityId id_;
    const Kind* kind_;
    std::vector<rules::Keyframe> keyframes_;
    /// How long a keyframe's line is followed with no further news.
    float max_ticks_ahead_ = 0;
    std::optional<Tick> left_at_;
    std::vector<Value> values_;
    std::optional<std::uint64_t> values_sequence_;
    /// Its place in the table's list of those in view.
    std::size_t index_ = 0;
    std::uint32_t handle_ = 0;
};

}  // namespace ambit
