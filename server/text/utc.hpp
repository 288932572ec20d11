#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace ambit::text {

/// As 2026-12-25T21:40:00Z, or with milliseconds 2026-12-25T21:40:00.250Z.
[[nodiscard]] std::string format_utc(std::chrono::system_clock::time_point time,
                                     bool milliseconds = false);

/// Reads what `format_utc` writes, for the years 1970 to 2200. A space may stand for the T, the
/// seconds and the Z may be left out, and an offset such as +01:00 may replace the Z.
[[nodiscard]] std::optional<std::chrono::system_clock::time_point> parse_utc(std::string_view text);

}  // namespace ambit::text
