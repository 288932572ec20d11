#pragma once

#include "server/spatial/history/frame.hpp"
#include "server/spatial/history/shapes3.hpp"
#include "server/spatial/history/timeline.hpp"

#include <ambit/spatial/history3.hpp>

namespace ambit::spatial {

/// The square of the sine of half the angle by which a rotation tips +z over.
inline float tilt_of(const Quat& rotation) {
    return rotation.x * rotation.x + rotation.y * rotation.y;
}

/// The hitboxes that many bodies share.
struct Shape3 {
    /// The hitboxes must be valid.
    explicit Shape3(std::vector<Hitbox3> all);

    /// Holds the hitboxes at these positions, however they are turned.
    [[nodiscard]] Box3 bounds_of(Frame frame) const;
    /// Each hitbox at its `Hitbox3::pose`.
    [[nodiscard]] Frame at_rest() const { return {rest.data(), extents.size()}; }

    std::vector<Hitbox3> hitboxes;
    std::vector<float> rest;
    /// For each hitbox, the radius of the sphere around it.
    std::vector<float> extents;
};

/// The poses of one trail's hitboxes, in the body's coordinates. It has no ring until it is
/// animated.
class Skeleton {
public:
    /// The poses of the hitboxes in the ticks on either side of an instant.
    struct Frames {
        Frame from;
        Frame to;
    };

    Skeleton() = default;
    /// The shape must outlive it.
    explicit Skeleton(const Shape3& shape);

    [[nodiscard]] const Shape3& shape() const { return *shape_; }
    /// Holds every hitbox at every moment that is kept.
    [[nodiscard]] const Box3& bounds() const { return bounds_; }
    /// How far from the body's position, in the plane, any part of the bounds can be. That is much
    /// less for a tall body that has stayed nearly upright, as a player's does.
    [[nodiscard]] float reach() const;
    /// Allows for a rotation that the body has had, and returns whether the reach may have grown.
    bool allow_for(const Quat& rotation) {
        const float before = tilt_;
        tilt_ = std::max(tilt_, tilt_of(rotation));
        return tilt_ != before;
    }

    [[nodiscard]] Frames frames_at(const Timeline& time, const Instant& instant) const {
        if (!ring_) {
            return {shape_->at_rest(), shape_->at_rest()};
        }
        const Instant at = time.in_ring(instant, last_posed_);
        return {frame_in(at.from), frame_in(at.to)};
    }

    /// Takes a valid pose for each hitbox, and returns whether the bounds have changed.
    bool animate(const Timeline& time, Frame frame);
    /// Ends it with the tick before this one, so that nothing blends towards this tick's poses.
    void end(const Timeline& time);
    /// Ends it likewise, and returns a skeleton that goes on from its present poses.
    [[nodiscard]] Skeleton hand_over(const Timeline& time);

private:
    [[nodiscard]] Frame frame_in(std::size_t place) const {
        return {ring_.get() + place * shape_->rest.size(), shape_->extents.size()};
    }

    const Shape3* shape_ = nullptr;
    /// The trails before and after a teleport use different ticks, so they share one ring.
    std::shared_ptr<float[]> ring_;
    Tick last_posed_ = 0;
    Box3 bounds_;
    /// Holds the poses from the tick `recent_since_` on. It replaces `bounds_` once no older tick
    /// is kept, so that a limb that was once stretched far does not slow queries for ever.
    Box3 recent_;
    Tick recent_since_ = 0;
    /// The most that the body has had on this trail.
    float tilt_ = 0;
};

}  // namespace ambit::spatial
