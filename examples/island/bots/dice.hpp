#pragma once

#include <cstdint>
#include <random>

namespace island {

class Dice {
public:
    explicit Dice(std::uint64_t seed) : random_(seed) {}

    std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(random_() % limit); }
    bool one_in(std::size_t odds) { return below(odds) == 0; }
    float between(float low, float high) {
        return std::uniform_real_distribution<float>(low, high)(random_);
    }

private:
    std::mt19937_64 random_;
};

}  // namespace island
