#include "server/spatial/history/skeleton.hpp"

#include <utility>

namespace ambit::spatial {

Shape3::Shape3(std::vector<Hitbox3> all)
    : hitboxes(std::move(all)), rest(hitboxes.size() * Frame::floats_in_pose) {
    for (const Hitbox3& box : hitboxes) {
        Frame::store(rest, extents.size(), box.pose);
        extents.push_back((length(box.half_size) + box.radius) * (1 + 0x1p-18F));
    }
}

Box3 Shape3::bounds_of(Frame frame) const {
    AMBIT_ASSERT(frame.values().size() == rest.size());
    Box3 bounds = extents.empty() ? Box3::around({}, 0) : Box3{};
    for (std::size_t index = 0; index < extents.size(); ++index) {
        bounds = bounds.joined(Box3::around(frame.position(index), extents[index]));
    }
    return bounds;
}

Skeleton::Skeleton(const Shape3& shape)
    : shape_(&shape), bounds_(shape.bounds_of(shape.at_rest())), recent_(bounds_) {}

float Skeleton::reach() const {
    const Vec3 corner = highest(-bounds_.min, bounds_.max);
    // Tipping moves a point sideways by at most its height times the sine of the angle, which is
    // under twice the sine of half. The weights of a blend of two rotations add up to at most √2,
    // and a caller's rotation may be 1% short.
    const float most_sine = 2.9F * std::sqrt(tilt_);
    return std::min(length(corner), length(corner.xy()) + corner.z * most_sine);
}

bool Skeleton::animate(const Timeline& time, Frame frame) {
    if (!ring_) {
        const std::size_t width = shape_->rest.size();
        ring_ = std::make_shared<float[]>(time.ring * width);
        last_posed_ = recent_since_ = time.oldest();
        std::ranges::copy(shape_->rest, ring_.get() + last_posed_ % time.ring * width);
    }
    time.write(ring_.get(), last_posed_, time.now, frame.values());

    // Hitboxes move in straight lines between ticks, so a box that holds two frames holds a blend.
    const Box3 latest = shape_->bounds_of(frame);
    const Box3 before = bounds_;
    recent_ = recent_.joined(latest);
    bounds_ = bounds_.joined(latest);
    if (recent_since_ <= time.oldest()) {
        bounds_ = std::exchange(recent_, latest);
        recent_since_ = time.now;
    }
    return bounds_ != before;
}

void Skeleton::end(const Timeline& time) {
    last_posed_ = std::min(last_posed_, time.now - 1);
}

Skeleton Skeleton::hand_over(const Timeline& time) {
    if (ring_) {
        const std::span<const float> held = frame_in(last_posed_ % time.ring).values();
        const std::vector<float> copy(held.begin(), held.end());
        time.write(ring_.get(), last_posed_, time.now, std::span(copy));
    }
    Skeleton next = *this;
    next.tilt_ = 0;
    end(time);
    return next;
}

}  // namespace ambit::spatial
