#pragma once

#include <ambit/spatial/geometry.hpp>

#include <cstdint>

namespace ambit::sim {

/// SplitMix64. Each of thousands of bots and links has one, so it is eight bytes and not the
/// standard library's 2.5 KB, and a seed gives the same run with any library.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::uint64_t next() {
        std::uint64_t bits = state_ += 0x9E3779B97F4A7C15ULL;
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL;
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL;
        return bits ^ (bits >> 31);
    }

    std::size_t below(std::size_t count) { return next() % count; }
    float between(float low, float high) {
        return low + (high - low) * static_cast<float>(next() >> 40) * 0x1p-24F;
    }
    bool chance(double share) { return between(0, 1) < share; }
    float angle() { return between(0, 6.2831853F); }
    Vec2 direction() { return direction_of(angle()); }
    Vec2 point(float reach) { return {between(-reach, reach), between(-reach, reach)}; }

private:
    std::uint64_t state_;
};

}  // namespace ambit::sim
