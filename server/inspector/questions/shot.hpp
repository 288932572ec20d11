#pragma once

#include "server/inspector/questions/subject.hpp"

#include <string>

namespace ambit::inspector {

struct ShotAnswer {
    struct Body {
        JudgedBody body;
        /// Whether the server gave this pose. Otherwise it is the entity's recorded place at the
        /// moment used, with no heading.
        bool judged = false;
        /// From the shot to the nearest hitbox, in metres; 0 if they touch.
        float miss = 0;
        std::string nearest_hitbox;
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
