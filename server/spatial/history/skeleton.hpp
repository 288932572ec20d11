#pragma once

#include "server/spatial/history/shapes3.hpp"
#include "server/spatial/history/timeline.hpp"

#include <ambit/spatial/history3.hpp>

namespace ambit::spatial {

/// The hitboxes that many bodies share.
struct Shape3 {
    /// The hitboxes must be valid.
    explicit Shape3(std::vector<Hitbox3> all);

    /// Holds the hitboxes at these positions, however they are turned.
    [[nodiscard]] Box3 bounds_of(std::span<const Pose3> poses) const;

    std::vector<Hitbox3> hitboxes;
    /// For each hitbox, its `Hitbox3::pose`, and the radius of the sphere around it.
    std::vector<Pose3> rest;
    std::vector<float> extents;
};

/// The poses of one trail's hitboxes, in the body's coordinates. It has no ring until it is
/// animated.
class Skeleton {
public:
    /// The poses of the hitboxes in the ticks on either side of an instant.
    struct Frames {
        const Pose3* from = nullptr;
        const Pose3* to = nullptr;
    };

    Skeleton() = default;
    /// The shape must outlive it.
    explicit Skeleton(const Shape3& shape);

    [[nodiscard]] const Shape3& shape() const { return *shape_; }
    /// Holds every hitbox at every moment that is kept.
    [[nodiscard]] const Box3& bounds() const { return bounds_; }
    /// From the body's position to the furthest corner of the bounds.
    [[nodiscard]] float reach() const;

    [[nodiscard]] Frames frames_at(const Timeline& time, const Instant& instant) const {
        if (!ring_) {
            return {shape_->rest.data(), shape_->rest.data()};
        }
        const Instant at = time.in_ring(instant, last_posed_);
        const std::size_t width = shape_->rest.size();
        return {ring_.get() + at.from * width, ring_.get() + at.to * width};
    }

    /// Takes a valid pose for each hitbox, and returns whether the bounds have changed.
    bool animate(const Timeline& time, std::span<const Pose3> poses);
    /// Ends it with the tick before this one, so that nothing blends towards this tick's poses.
    void end(const Timeline& time);
    /// Ends it likewise, and returns a skeleton that goes on from its present poses.
    [[nodiscard]] Skeleton hand_over(const Timeline& time);

private:
    const Shape3* shape_ = nullptr;
    /// The trails before and after a teleport use different ticks, so they share one ring.
    std::shared_ptr<Pose3[]> ring_;
    Tick last_posed_ = 0;
    Box3 bounds_;
    /// Holds the poses from the tick `recent_since_` on. It replaces `bounds_` once no older tick
    /// is kept, so that a limb that was once stretched far does not slow queries for ever.
    Box3 recent_;
    Tick recent_since_ = 0;
};

}  // namespace ambit::spatial
