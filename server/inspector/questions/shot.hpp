#pragma once

#include "server/inspector/questions/blocking_wall.hpp"
#include "server/inspector/questions/miss.hpp"
#include "server/inspector/questions/subject.hpp"

#include <string>

namespace ambit::inspector {

struct ShotAnswer {
    struct Body {
        /// For a shot with height, its flat fields have it as seen from above.
        JudgedBody body;
        /// Whether the server gave this pose. Otherwise it is the entity's recorded place at the
        /// moment used, with no heading.
        bool judged = false;
        Miss miss;
    };

    journal::RecordedShot recorded;
    std::string client_id;
    /// False if the answer is from the log, which holds no shapes or places.
    bool from_recording = false;
    /// How far the moment used was behind the tick, and from the one claimed.
    double rewind_ms = 0;
    double clamped_ms = 0;
    /// The shooter's set and the judged bodies, nearest to the shot first.
    std::vector<Body> bodies;
    std::optional<LinkRecord> link;
    /// For a ray with height whose reason is "wall".
    std::optional<BlockingWall> wall;
    /// The answer for people. Words from the game are quoted in it.
    std::string sentence;
};

/// Empty if the recording has no such shot.
[[nodiscard]] std::optional<ShotAnswer> ask_shot(const journal::Recording& recording,
                                                 std::uint64_t id);

/// From the recording, or else the log. Throws std::invalid_argument if neither has the shot.
[[nodiscard]] ShotAnswer ask_shot(const std::filesystem::path& run, std::uint64_t id,
                                  const Progress& progress = {});

}  // namespace ambit::inspector
