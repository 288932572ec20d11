#pragma once

#include <ambit/spatial/geometry3.hpp>

#include <span>

namespace ambit::spatial {

/// A view of the poses of a body's hitboxes in one tick. Their x, y and z are in three columns,
/// before all the rotations. A query rules out most hitboxes by position alone, so it reads few
/// cache lines, and tests several hitboxes in one instruction.
class Frame {
public:
    static constexpr std::size_t floats_in_pose = 7;

    Frame(const float* values, std::size_t hitboxes) : values_(values), hitboxes_(hitboxes) {}

    /// Sets one pose in a frame's values.
    static void store(std::span<float> values, std::size_t hitbox, const Pose3& pose) {
        const std::size_t hitboxes = values.size() / floats_in_pose;
        values[hitbox] = pose.position.x;
        values[hitboxes + hitbox] = pose.position.y;
        values[2 * hitboxes + hitbox] = pose.position.z;
        float* const rotation = &values[3 * hitboxes + 4 * hitbox];
        rotation[0] = pose.rotation.x;
        rotation[1] = pose.rotation.y;
        rotation[2] = pose.rotation.z;
        rotation[3] = pose.rotation.w;
    }

    [[nodiscard]] std::span<const float> values() const {
        return {values_, floats_in_pose * hitboxes_};
    }
    [[nodiscard]] std::span<const float> positions() const { return {values_, 3 * hitboxes_}; }

    [[nodiscard]] Vec3 position(std::size_t hitbox) const {
        return {values_[hitbox], values_[hitboxes_ + hitbox], values_[2 * hitboxes_ + hitbox]};
    }
    [[nodiscard]] Pose3 pose(std::size_t hitbox) const {
        const float* const rotation = &values()[3 * hitboxes_ + 4 * hitbox];
        return {position(hitbox), {rotation[0], rotation[1], rotation[2], rotation[3]}};
    }

private:
    const float* values_;
    std::size_t hitboxes_;
};

}  // namespace ambit::spatial
