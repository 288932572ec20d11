#include "server/spatial/history/skeleton.hpp"

#include <utility>

namespace ambit::spatial {

Shape3::Shape3(std::vector<Hitbox3> all) : hitboxes(std::move(all)) {
    for (const Hitbox3& box : hitboxes) {
        rest.push_back(box.pose);
        extents.push_back((length(box.half_size) + box.radius) * (1 + 0x1p-18F));
    }
}

Box3 Shape3::bounds_of(std::span<const Pose3> poses) const {
    AMBIT_ASSERT(poses.size() == extents.size());
    Box3 bounds = poses.empty() ? Box3::around({}, 0) : Box3{};
    for (std::size_t index = 0; index < poses.size(); ++index) {
        bounds = bounds.joined(Box3::around(poses[index].position, extents[index]));
    }
    return bounds;
}

Skeleton::Skeleton(const Shape3& shape)
    : shape_(&shape), bounds_(shape.bounds_of(shape.rest)), recent_(bounds_) {}

float Skeleton::reach() const {
    return length(highest(-bounds_.min, bounds_.max));
}

bool Skeleton::animate(const Timeline& time, std::span<const Pose3> poses) {
    if (!ring_) {
        ring_ = std::make_shared<Pose3[]>(time.ring * poses.size());
        last_posed_ = recent_since_ = time.oldest();
        std::ranges::copy(shape_->rest, ring_.get() + last_posed_ % time.ring * poses.size());
    }
    time.write(ring_.get(), last_posed_, poses);

    // Hitboxes move in straight lines between ticks, so a box that holds two frames holds a blend.
    const Box3 frame = shape_->bounds_of(poses);
    const Box3 before = bounds_;
    recent_ = recent_.joined(frame);
    bounds_ = bounds_.joined(frame);
    if (recent_since_ <= time.oldest()) {
        bounds_ = std::exchange(recent_, frame);
        recent_since_ = time.now;
    }
    return bounds_ != before;
}

void Skeleton::end(const Timeline& time) {
    last_posed_ = std::min(last_posed_, time.now - 1);
}

Skeleton Skeleton::hand_over(const Timeline& time) {
    if (ring_) {
        const std::size_t width = shape_->rest.size();
        const Pose3* const held = ring_.get() + last_posed_ % time.ring * width;
        const std::vector<Pose3> poses(held, held + width);
        time.write<Pose3>(ring_.get(), last_posed_, poses);
    }
    Skeleton next = *this;
    end(time);
    return next;
}

}  // namespace ambit::spatial
