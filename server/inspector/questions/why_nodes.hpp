#pragma once

#include "server/inspector/questions/why.hpp"

// The parts of `why` that only a cluster has.

namespace ambit::inspector {

/// Keeps `why.others.arrival` if the pair has not changed since, and finds it if the pair's last
/// change is an enter that the handoff made.
void settle_arrival(const journal::Recording& recording, const journal::RunState& state, Why& why);

/// Which node had the observer, and which the entity. Whole sentences, each with a space after it.
[[nodiscard]] std::string nodes_in_words(const Why& why, const journal::RunState& state);
/// In place of the pair's last change, if `why.others.arrival` is set.
[[nodiscard]] std::string arrival_in_words(const Why& why, const journal::Recording& recording);

}  // namespace ambit::inspector
