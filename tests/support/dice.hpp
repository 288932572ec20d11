#pragma once

#include <ambit/spatial/geometry.hpp>

#include <cstdint>
#include <random>

namespace ambit::test {

/// Seeded random choices that are the same with every standard library.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}

    std::uint32_t below(std::uint64_t count) {
        return static_cast<std::uint32_t>(engine_() % count);
    }
    float between(float low, float high) {
        return low + (high - low) * static_cast<float>(engine_() >> 40) * 0x1p-24F;
    }
    bool chance(float share) { return between(0, 1) < share; }
    Vec2 point(float reach) { return {between(-reach, reach), between(-reach, reach)}; }
    Vec2 direction() { return direction_of(between(0, 6.2831853F)); }

private:
    std::mt19937_64 engine_;
};

}  // namespace ambit::test
