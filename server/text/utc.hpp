#pragma once

#include <ambit/journal/records.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace ambit::journal {

/// Any bytes as a JSON string, quotes included, that is also safe on a terminal. What is not UTF-8
/// becomes U+FFFD.
[[nodiscard]] std::string json_string(std::string_view text);

/// As 2026-12-25T21:40:00Z, or with milliseconds 2026-12-25T21:40:00.250Z.
[[nodiscard]] std::string format_utc(UtcTime time, bool milliseconds = false);

/// Reads the above. A space may stand for the T, the seconds and the Z may be left out, and an
/// offset such as +01:00 may replace the Z.
[[nodiscard]] std::optional<UtcTime> parse_utc(std::string_view text);

}  // namespace ambit::journal
