#pragma once

#include <ambit/settings/setting.hpp>

#include <span>

// Checking and writing values, and the words of the errors about them.

namespace ambit::settings {

using detail::Setting;
using detail::SettingItem;
using detail::SettingKind;
using Items = std::vector<SettingItem>;

std::string format_item(const SettingItem& item);
/// As TOML.
std::string format_value(const Setting& setting, const Items& items);
/// What the setting takes: "a whole number from 1 to 120".
std::string describe(const Setting& setting);
/// Quotes what was typed as a key. A URL that has strayed into it is cut, as it may hold a
/// password.
std::string cited_key(std::string_view typed);

// Each of these throws std::invalid_argument with a message that begins with `place`, which is
// `server.toml:12: ` or empty.

[[noreturn]] void refuse(const Setting& setting, std::string_view found, const std::string& place);
void check_item(const Setting& setting, const SettingItem& item, const std::string& place);
/// For an unknown key, the message suggests the nearest.
const Setting& find_setting(std::span<const Setting> settings, std::string_view key,
                            std::string_view place);

/// Whether `key` is in the table `prefix`, at any depth.
bool is_under(std::string_view key, std::string_view prefix);

}  // namespace ambit::settings
