#pragma once

#include "proto/codec/keyframe.hpp"
#include "server/world/news.hpp"

namespace ambit::replication {

/// Follows an entity's height from tick to tick, to guess how it will go on. A jump is a parabola,
/// a lift is a line, and a stair is a single step that will not be repeated.
class Climb {
public:
    Climb() = default;
    Climb(const world::News::Height& first, bool tumbles) : now_(first), tumbles_(tumbles) {}

    /// Takes the next tick's height. False if nothing about it has changed.
    bool advance(const world::News::Height& next, bool jumped, float tick_seconds);
    /// The entity has been despawned there.
    void stop(const world::News::Height& last);

    [[nodiscard]] const world::News::Height& now() const { return now_; }
    /// Fills in the keyframe's `lift`, and for an entity that tumbles, its fine heading.
    void complete(codec::Keyframe& keyframe, float heading) const;
    /// Whether the next keyframe has turned too far from the last, in a way that its heading alone
    /// does not tell.
    [[nodiscard]] bool has_turned(const codec::Keyframe& last, const codec::Keyframe& next) const;

private:
    world::News::Height now_;
    bool tumbles_ = false;
    /// In metres a tick: the last tick's change of height and loss of speed; and what keyframes
    /// say.
    float last_step_ = 0;
    float last_drop_ = 0;
    float step_ = 0;
    float drop_ = 0;
    /// The loss of speed in a tick when it last fell steadily, which its next jump will have too.
    float usual_drop_ = 0;
};

}  // namespace ambit::replication
