#pragma once

#include <ambit/rules/schema.hpp>

#include <array>

namespace ambit::wire {
class Keyframe;
}

namespace ambit::codec {

/// What a keyframe adds in a game with height. The entity is taken to carry on along a parabola.
struct Lift {
    static constexpr float angle_steps_per_radian = 1024 / 6.2831853F;

    std::int32_t z = 0;
    std::int32_t velocity = 0;
    std::int16_t fall = 0;
    std::int16_t pitch = 0;
    std::int16_t roll = 0;
    std::uint8_t posture = 0;

    /// `step` is its upward speed in metres a tick, and `drop` how much of that it loses in a tick.
    static Lift of(const Figure& figure, float step, float drop);

    [[nodiscard]] float z_after(double ticks) const {
        return static_cast<float>(z / 64.0 + ticks * (velocity / 1024.0 - ticks * fall / 131072.0));
    }
    [[nodiscard]] Angles angles(float heading) const {
        return {heading, static_cast<float>(pitch) / angle_steps_per_radian,
                static_cast<float>(roll) / angle_steps_per_radian};
    }

    friend bool operator==(const Lift&, const Lift&) = default;
};

/// An entity's pose and velocity at one tick, quantised. Until the next one, the entity is taken to
/// carry on in a straight line.
struct Keyframe {
    static constexpr double steps_per_metre = 64;
    static constexpr double velocity_steps = 256;
    static constexpr float fine_steps_per_radian = 65536 / 6.2831853F;

    Tick tick = 0;
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int32_t velocity_x = 0;
    std::int32_t velocity_y = 0;
    std::uint32_t jumps = 0;
    std::uint8_t heading = 0;
    /// For a carrier, in 65,536ths of a turn: what `heading` leaves out, and the turn in a tick.
    std::int8_t fine_heading = 0;
    std::int16_t spin = 0;
    /// In whose coordinates the rest is given, or 0.
    EntityId carrier : 63 = 0;
    bool passable : 1 = false;
    Lift lift;

    /// `step` is how far the entity moved in this tick.
    static Keyframe of(Tick tick, const Pose& pose, Vec2 step, std::uint32_t jumps);
    /// Sets the heading finely. `turn` is how far the entity turned in this tick.
    void refine(float angle, float turn);
    static Keyframe read(const wire::Keyframe& in, Tick now);
    void write(wire::Keyframe& out, Tick now) const;
    /// The size of what `write` makes.
    [[nodiscard]] std::size_t wire_bytes(Tick now) const;

    [[nodiscard]] bool is_resting() const {
        return velocity_x == 0 && velocity_y == 0 && spin == 0 && lift.velocity == 0 &&
               lift.fall == 0;
    }
    [[nodiscard]] bool has_pose_of(const Keyframe& other) const {
        return x == other.x && y == other.y && heading == other.heading &&
               fine_heading == other.fine_heading && lift == other.lift;
    }

    [[nodiscard]] float angle_at(Moment moment) const {
        const auto turn = static_cast<float>(spin * (moment - static_cast<Moment>(tick)));
        return static_cast<float>(heading) * (6.2831853F / 256) +
               (static_cast<float>(fine_heading) + turn) / fine_steps_per_radian;
    }

    [[nodiscard]] Vec2 velocity() const {
        return {static_cast<float>(velocity_x / velocity_steps),
                static_cast<float>(velocity_y / velocity_steps)};
    }

    [[nodiscard]] Vec2 position_at(Moment moment) const {
        const double ticks = (moment - static_cast<Moment>(tick)) / velocity_steps;
        return {static_cast<float>(x / steps_per_metre + velocity_x * ticks),
                static_cast<float>(y / steps_per_metre + velocity_y * ticks)};
    }
};

/// A keyframe as a difference from an earlier one, its baseline: one row of a snapshot's columns.
struct KeyframeDelta {
    static constexpr std::uint32_t max_ticks = 31;

    /// How far the position is from where a steady turn would have led, with x and y interleaved.
    std::uint32_t offset = 0;
    std::int16_t velocity_x = 0;
    std::int16_t velocity_y = 0;
    std::int8_t heading = 0;
    /// From the baseline to the keyframe; 0 marks a delta that does not exist.
    std::uint8_t ticks = 0;

    /// Has no `ticks` if the two are too far apart, on two sides of a teleport, or differ in
    /// what a row cannot hold.
    static KeyframeDelta between(const Keyframe& baseline, const Keyframe& keyframe);
    [[nodiscard]] Keyframe applied_to(const Keyframe& baseline) const;
};

/// The same in a game with height.
struct KeyframeDelta3 {
    std::uint8_t ticks = 0;
    /// How far each of these is from what the baseline leads to: x, y, their velocities, heading,
    /// z, pitch, z's velocity, fall, posture, roll and fine heading.
    std::array<std::int32_t, 12> parts{};

    static KeyframeDelta3 between(const Keyframe& baseline, const Keyframe& keyframe);
    [[nodiscard]] Keyframe applied_to(const Keyframe& baseline) const;
};

constexpr std::uint32_t zigzag(std::int32_t value) {
    return (static_cast<std::uint32_t>(value) << 1) ^ static_cast<std::uint32_t>(value >> 31);
}

constexpr std::int32_t unzigzag(std::uint32_t bits) {
    return static_cast<std::int32_t>(bits >> 1) ^ -static_cast<std::int32_t>(bits & 1);
}

}  // namespace ambit::codec
