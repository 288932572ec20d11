#pragma once

#include "server/inspector/questions/blocking_wall.hpp"
#include "server/inspector/questions/identity.hpp"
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
        /// As it was just before the shot.
        Identity identity;
    };

    journal::RecordedShot recorded;
    std::string client_id;
    /// False if the answer is from the log, which holds no shapes or places.
    bool from_recording = false;
    /// How far the moment used was behind the tick, and from the one claimed.
    double rewind_ms = 0;
    double clamped_ms = 0;
    /// The shooter's set and the judged bodies, nearest to the shot first, after its target.
    std::vector<Body> bodies;
    std::optional<LinkRecord> link;
    /// For a ray whose reason is "wall".
    std::optional<BlockingWall> wall;
    /// The answer for people. Words from the game are quoted in it.
    std::string sentence;
    /// Empty if the log does not tell it.
    std::optional<UtcTime> time;
    Identity shooter;
    /// For a launch, the shot that was the projectile's impact.
    std::optional<journal::RecordedShot> impact;
    /// Up to a second after the shot.
    NearbyEvents events;
    /// Whether the bodies that are not `judged` are from a thinned part of the recording.
    bool is_thinned = false;
    /// In a cluster, the node that judged it, and the one that owned its target. Only the recording
    /// knows the second.
    std::optional<ClusterRecord::Node> node;
    std::optional<ClusterRecord::Node> target_node;
};

/// Empty if the recording has no such shot. A projectile's impact is also looked for in `others`.
[[nodiscard]] std::optional<ShotAnswer> ask_shot(
    const journal::Recording& recording, std::uint64_t id,
    std::span<const journal::Recording* const> others = {});
/// Empty if the log has no such shot.
[[nodiscard]] std::optional<ShotAnswer> ask_logged_shot(const std::filesystem::path& run,
                                                        std::uint64_t id, const Progress& progress);

/// From the recording, or else the log. Throws std::invalid_argument if neither has the shot.
[[nodiscard]] ShotAnswer ask_shot(const std::filesystem::path& run, std::uint64_t id,
                                  const Progress& progress = {});

}  // namespace ambit::inspector
