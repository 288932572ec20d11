#pragma once

#include <ambit/client/client.hpp>

// Comparing an entity as a bot is `shown` it with the entity's `own` client's copy.

namespace ambit::sim {

/// Whether it has anything that is for its owner alone.
bool has_private_value(const Replica& shown);

bool has_wrong_value(const Client& observer, const Replica& shown, const Replica& own);

/// Changes while the values do, and while a collection is still arriving.
std::size_t hash_of_progress(const Replica& shown, const Replica& own);

}  // namespace ambit::sim
