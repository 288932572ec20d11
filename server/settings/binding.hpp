#pragma once

#include <ambit/settings/setting_table.hpp>
#include <ambit/settings/settings.hpp>

namespace ambit {

/// Adds every field to `table`, which must not outlive `settings`.
void bind_settings(Settings& settings, SettingTable& table);

/// Fills the defaults that follow from other keys, and checks every value and how they go
/// together. Call it once all are set; a second call changes nothing. `cores` is the default for
/// `server.threads`. Throws std::invalid_argument, naming the keys at fault.
void resolve_settings(Settings& settings, unsigned cores);

/// A warning for each way in which valid settings will serve players badly.
std::vector<std::string> doubts_about(const Settings& settings);

}  // namespace ambit
