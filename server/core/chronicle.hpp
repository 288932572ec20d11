#pragma once

#include "server/core/connection/workspace.hpp"

#include <ambit/journal/journal.hpp>

namespace ambit::core {

JournalOptions journal_options(const Settings& settings, const Box& bounds,
                               std::string settings_toml);

/// Tells the journal a tick's news, and ends its tick. `moves` is scratch.
void chronicle(const world::News& news, const world::ReadOnlyWorld& world, UtcTime time,
               std::vector<Placement>& moves, Journal& journal);

/// Passes on, and clears, what a worker found of its clients' links.
void chronicle(Workspace& workspace, Journal* journal);

}  // namespace ambit::core
