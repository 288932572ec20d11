#pragma once

#include <ambit/client/client.hpp>
#include <ambit/rules/arena.hpp>

namespace ambit::sim {

/// What a rifle shot did on the shooter's own screen.
struct ShotOnScreen {
    enum class Clarity : std::uint8_t { unclear, clear_hit, clear_miss };

    Clarity clarity = Clarity::unclear;
    /// For a clear miss, the body that it passed closest to.
    EntityId target = 0;
    std::uint32_t hitbox = 0;
};

/// A clear hit passes at least 10 cm inside the first hitbox on its line. A clear miss clears
/// every hitbox by 10 cm, and one by less than 50 cm. The ray's direction is of unit length.
ShotOnScreen judge_on_screen(const Ray3& ray, std::span<const Drawn3> bodies);

/// How often the server agreed with the screen.
struct HitTally {
    std::uint64_t clear_hits = 0;
    /// A hit on that same hitbox of that same body.
    std::uint64_t confirmed = 0;
    std::uint64_t already_dead = 0;
    std::uint64_t clear_misses = 0;
    std::uint64_t wrongly_confirmed = 0;

    void add(const ShotOnScreen& screen, const arena::Verdict& verdict, std::uint32_t hitbox);
};

}  // namespace ambit::sim
