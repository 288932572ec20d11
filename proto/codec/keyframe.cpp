#include "proto/codec/keyframe.hpp"

#include "proto/field_bytes.hpp"
#include "proto/messages.pb.h"

#include <utility>

namespace ambit::codec {
namespace {

std::int32_t quantised(float value, double steps) {
    return static_cast<std::int32_t>(std::lrint(std::clamp(value * steps, -0x1p30, 0x1p30)));
}

/// Where one coordinate ends up if the velocity changes evenly from the baseline's to the new one.
std::int64_t expected(std::int64_t from, std::int64_t old_velocity, std::int64_t velocity,
                      std::int64_t ticks) {
    return from + (((old_velocity + velocity) * ticks + velocity - old_velocity) >> 3);
}

/// Puts a zero above each of 16 bits, and takes them out again.
std::uint32_t spread(std::uint32_t bits) {
    bits = (bits | bits << 8) & 0x00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
}

std::uint32_t squeeze(std::uint32_t bits) {
    bits &= 0x55555555;
    bits = (bits | bits >> 1) & 0x33333333;
    bits = (bits | bits >> 2) & 0x0F0F0F0F;
    bits = (bits | bits >> 4) & 0x00FF00FF;
    return (bits | bits >> 8) & 0xFFFF;
}

std::int64_t expected_velocity_z(const Lift& lift, std::int64_t ticks) {
    return lift.velocity - ((ticks * lift.fall) >> 6);
}

/// The parts of a `KeyframeDelta3`, as they are expected at `next`, of which only the tick and the
/// velocities are read. A body that no longer moves up or down has most likely landed.
std::array<std::int64_t, 12> expected_parts(const Keyframe& from, const Keyframe& next) {
    const auto ticks = static_cast<std::int64_t>(next.tick - from.tick);
    const Lift& lift = from.lift;
    return {expected(from.x, from.velocity_x, next.velocity_x, ticks),
            expected(from.y, from.velocity_y, next.velocity_y, ticks),
            from.velocity_x,
            from.velocity_y,
            from.heading,
            lift.z + ((128 * ticks * lift.velocity - ticks * ticks * lift.fall) >> 11),
            lift.pitch,
            expected_velocity_z(lift, ticks),
            ticks != 0 && next.lift.velocity == 0 ? 0 : lift.fall,
            lift.posture,
            lift.roll,
            from.fine_heading};
}

}  // namespace

Lift Lift::of(const Figure& figure, float step, float drop) {
    const auto angle = [](float radians) {
        return static_cast<std::int16_t>(
            quantised(turn_between(0, radians), angle_steps_per_radian));
    };
    return {quantised(figure.position.z, Keyframe::steps_per_metre),
            quantised(step, 1024),
            static_cast<std::int16_t>(std::clamp(quantised(drop, 65536), -32767, 32767)),
            angle(figure.angles.pitch),
            angle(figure.angles.roll),
            static_cast<std::uint8_t>(figure.posture)};
}

Keyframe Keyframe::of(Tick tick, const Pose& pose, Vec2 step, std::uint32_t jumps) {
    return {tick,
            quantised(pose.position.x, steps_per_metre),
            quantised(pose.position.y, steps_per_metre),
            quantised(step.x, velocity_steps),
            quantised(step.y, velocity_steps),
            jumps,
            static_cast<std::uint8_t>(quantised(turn_between(0, pose.heading), 256 / 6.2831853))};
}

void Keyframe::refine(float angle, float turn) {
    const std::int32_t steps = quantised(turn_between(0, angle), fine_steps_per_radian);
    fine_heading = static_cast<std::int8_t>(steps);
    heading = static_cast<std::uint8_t>((steps - fine_heading) / 256);
    spin = static_cast<std::int16_t>(quantised(turn, fine_steps_per_radian));
}

Keyframe Keyframe::read(const wire::Keyframe& in, Tick now) {
    return {now - std::min(in.age(), now),
            in.x(),
            in.y(),
            in.velocity_x(),
            in.velocity_y(),
            in.jumps(),
            static_cast<std::uint8_t>(in.heading()),
            static_cast<std::int8_t>(in.fine_heading()),
            static_cast<std::int16_t>(in.spin()),
            in.carrier() & (~EntityId{0} >> 1),
            in.passable(),
            {in.z(), in.velocity_z(), static_cast<std::int16_t>(in.fall()),
             static_cast<std::int16_t>(in.pitch()), static_cast<std::int16_t>(in.roll()),
             static_cast<std::uint8_t>(in.posture())}};
}

void Keyframe::write(wire::Keyframe& out, Tick now) const {
    out.set_age(now - tick);
    out.set_x(x);
    out.set_y(y);
    out.set_velocity_x(velocity_x);
    out.set_velocity_y(velocity_y);
    out.set_heading(heading);
    out.set_jumps(jumps);
    out.set_carrier(carrier);
    out.set_fine_heading(fine_heading);
    out.set_spin(spin);
    out.set_passable(passable);
    out.set_z(lift.z);
    out.set_velocity_z(lift.velocity);
    out.set_fall(lift.fall);
    out.set_pitch(lift.pitch);
    out.set_roll(lift.roll);
    out.set_posture(lift.posture);
}

std::size_t Keyframe::wire_bytes(Tick now) const {
    std::size_t bytes = 0;
    const auto add = [&](int field, std::uint64_t value) {
        bytes += protocol::optional_number_bytes(field, value);
    };
    add(wire::Keyframe::kAgeFieldNumber, now - tick);
    add(wire::Keyframe::kXFieldNumber, zigzag(x));
    add(wire::Keyframe::kYFieldNumber, zigzag(y));
    add(wire::Keyframe::kVelocityXFieldNumber, zigzag(velocity_x));
    add(wire::Keyframe::kVelocityYFieldNumber, zigzag(velocity_y));
    add(wire::Keyframe::kHeadingFieldNumber, heading);
    add(wire::Keyframe::kJumpsFieldNumber, jumps);
    add(wire::Keyframe::kCarrierFieldNumber, carrier);
    add(wire::Keyframe::kFineHeadingFieldNumber, zigzag(fine_heading));
    add(wire::Keyframe::kSpinFieldNumber, zigzag(spin));
    add(wire::Keyframe::kPassableFieldNumber, passable ? 1 : 0);
    if (lift != Lift()) {
        add(wire::Keyframe::kZFieldNumber, zigzag(lift.z));
        add(wire::Keyframe::kVelocityZFieldNumber, zigzag(lift.velocity));
        add(wire::Keyframe::kFallFieldNumber, zigzag(lift.fall));
        add(wire::Keyframe::kPitchFieldNumber, zigzag(lift.pitch));
        add(wire::Keyframe::kRollFieldNumber, zigzag(lift.roll));
        add(wire::Keyframe::kPostureFieldNumber, lift.posture);
    }
    return bytes;
}

KeyframeDelta KeyframeDelta::between(const Keyframe& baseline, const Keyframe& keyframe) {
    const Tick ticks = keyframe.tick - baseline.tick;
    if (ticks > max_ticks || keyframe.jumps != baseline.jumps ||
        keyframe.fine_heading != baseline.fine_heading || keyframe.spin != baseline.spin) {
        return {};
    }
    const auto span = static_cast<std::int64_t>(ticks);
    const std::array<std::int64_t, 4> parts{
        keyframe.x - expected(baseline.x, baseline.velocity_x, keyframe.velocity_x, span),
        keyframe.y - expected(baseline.y, baseline.velocity_y, keyframe.velocity_y, span),
        std::int64_t{keyframe.velocity_x} - baseline.velocity_x,
        std::int64_t{keyframe.velocity_y} - baseline.velocity_y};
    if (!std::all_of(parts.begin(), parts.end(), std::in_range<std::int16_t, std::int64_t>)) {
        return {};
    }
    return {spread(zigzag(static_cast<std::int32_t>(parts[0]))) |
                spread(zigzag(static_cast<std::int32_t>(parts[1]))) << 1,
            static_cast<std::int16_t>(parts[2]), static_cast<std::int16_t>(parts[3]),
            static_cast<std::int8_t>(keyframe.heading - baseline.heading),
            static_cast<std::uint8_t>(ticks)};
}

Keyframe KeyframeDelta::applied_to(const Keyframe& baseline) const {
    Keyframe next = baseline;
    next.tick += ticks;
    next.velocity_x = static_cast<std::int32_t>(std::int64_t{baseline.velocity_x} + velocity_x);
    next.velocity_y = static_cast<std::int32_t>(std::int64_t{baseline.velocity_y} + velocity_y);
    next.x = static_cast<std::int32_t>(
        expected(baseline.x, baseline.velocity_x, next.velocity_x, ticks) +
        unzigzag(squeeze(offset)));
    next.y = static_cast<std::int32_t>(
        expected(baseline.y, baseline.velocity_y, next.velocity_y, ticks) +
        unzigzag(squeeze(offset >> 1)));
    next.heading = static_cast<std::uint8_t>(baseline.heading + heading);
    return next;
}

// Both ways, the sums wrap, so no difference is too large for a part.

KeyframeDelta3 KeyframeDelta3::between(const Keyframe& baseline, const Keyframe& keyframe) {
    const Tick ticks = keyframe.tick - baseline.tick;
    if (ticks > KeyframeDelta::max_ticks || keyframe.jumps != baseline.jumps ||
        keyframe.spin != baseline.spin) {
        return {};
    }
    KeyframeDelta3 delta{static_cast<std::uint8_t>(ticks)};
    std::ranges::transform(expected_parts(keyframe, keyframe), expected_parts(baseline, keyframe),
                           delta.parts.begin(), [](std::int64_t actual, std::int64_t due) {
                               return static_cast<std::int32_t>(actual - due);
                           });
    // A heading changes the shorter way round.
    delta.parts[4] = ((delta.parts[4] + 128) & 255) - 128;
    return delta;
}

Keyframe KeyframeDelta3::applied_to(const Keyframe& baseline) const {
    Keyframe next = baseline;
    next.tick += ticks;
    next.velocity_x = static_cast<std::int32_t>(std::int64_t{baseline.velocity_x} + parts[2]);
    next.velocity_y = static_cast<std::int32_t>(std::int64_t{baseline.velocity_y} + parts[3]);
    next.lift.velocity =
        static_cast<std::int32_t>(expected_velocity_z(baseline.lift, ticks) + parts[7]);
    auto sums = expected_parts(baseline, next);
    std::ranges::transform(sums, parts, sums.begin(), std::plus());
    next.x = static_cast<std::int32_t>(sums[0]);
    next.y = static_cast<std::int32_t>(sums[1]);
    next.heading = static_cast<std::uint8_t>(sums[4]);
    next.lift = {static_cast<std::int32_t>(sums[5]),  next.lift.velocity,
                 static_cast<std::int16_t>(sums[8]),  static_cast<std::int16_t>(sums[6]),
                 static_cast<std::int16_t>(sums[10]), static_cast<std::uint8_t>(sums[9])};
    next.fine_heading = static_cast<std::int8_t>(sums[11]);
    return next;
}

}  // namespace ambit::codec
