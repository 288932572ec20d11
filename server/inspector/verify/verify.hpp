#pragma once

#include "server/inspector/questions/subject.hpp"

namespace ambit::inspector {

/// Sentences, of which only the first few are kept.
struct Sentences {
    static constexpr std::size_t most_kept = 20;

    std::uint64_t count = 0;
    std::vector<std::string> first;
    /// The tick that a sentence is about, by its place in `first`.
    std::map<std::size_t, Tick> ticks;

    void add(std::string sentence, std::optional<Tick> tick = {}) {
        if (++count <= most_kept) {
            if (tick) {
                ticks[first.size()] = *tick;
            }
            first.push_back(std::move(sentence));
        }
    }
};

struct Verification {
    /// What was checked across the nodes of a cluster.
    struct Across {
        struct Node {
            ClusterRecord::Node node;
            std::filesystem::path run;
            /// Its own run, whatever the checks across nodes found.
            bool passed = false;
        };

        std::vector<Node> nodes;
        /// Ticks that any node recorded, and the moves of ghosts that were found to be true.
        std::uint64_t ticks = 0;
        std::uint64_t ghost_moves = 0;
    };

    Sentences failures;
    /// What could not be judged, and why.
    Sentences unjudged;

    /// Ticks whose sets were worked out again from the recording, and the changes in them.
    std::uint64_t ticks_recomputed = 0;
    std::uint64_t changes_recomputed = 0;
    /// Ticks whose lines in the log were compared with the recording.
    std::uint64_t ticks_compared = 0;
    /// Lines that were checked against the rest of the log.
    std::uint64_t log_changes = 0;
    std::uint64_t log_sets = 0;
    /// The recording never had the one observer that was asked for.
    bool lacks_subject = false;
    std::optional<Across> across;

    [[nodiscard]] bool passed() const { return failures.count == 0; }
};

/// Checks that the recorded changes are those that brute force gives, that the log holds just
/// those, and that the log agrees with itself. `only` limits the brute force, which is nearly all
/// the work, to one observer. Throws std::invalid_argument if the run has written no tick.
[[nodiscard]] Verification verify(const std::filesystem::path& run, const Who& only = {},
                                  const Progress& progress = {});
/// The same, but a run that never had `only` is no error: another node may have had them.
[[nodiscard]] Verification verify_any(const std::filesystem::path& run, const Who& only,
                                      const Progress& progress);

}  // namespace ambit::inspector
