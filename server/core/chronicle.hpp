#pragma once

#include "server/core/connection/connection.hpp"

#include <ambit/journal/journal.hpp>

namespace ambit::core {

JournalOptions journal_options(const Settings& settings, const Box& bounds,
                               std::string settings_toml);

/// Tells the journal what the world did in this tick, other than interest.
void chronicle(const world::State& world, Journal& journal);

/// Passes on, and clears, what a worker found of its clients' links.
void chronicle(Workspace& workspace, Journal* journal);

}  // namespace ambit::core
