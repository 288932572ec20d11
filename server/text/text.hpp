#pragma once

#include "server/maps/limits.hpp"

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

// Files as people's editors and spreadsheets save them. Failures throw std::invalid_argument.

namespace ambit::maps {

/// Reads to the end of a file or a pipe.
[[nodiscard]] std::string read_bytes(const std::filesystem::path& file, const Limit& limit);

/// Valid UTF-8 with no byte-order mark, from UTF-8, UTF-16 or, failing those, Windows-1252.
[[nodiscard]] std::string to_utf8(std::string_view bytes);

[[nodiscard]] std::string_view trimmed(std::string_view text);
[[nodiscard]] std::string lower_case(std::string_view text);

/// Empty unless the whole text is a finite number.
[[nodiscard]] std::optional<double> to_number(std::string_view text);

/// The text with control characters, quotes and backslashes escaped, as inside a JSON string.
[[nodiscard]] std::string escaped(std::string_view text);

/// A user's text for a one-line message: escaped, in quotes, and ending in … if it is long.
[[nodiscard]] std::string cited(std::string_view text);

/// Runs `work`, and puts `place()` before the message of any bad input that it finds.
template <class Place, class Work>
decltype(auto) within(const Place& place, const Work& work) {
    try {
        return work();
    } catch (const std::invalid_argument& error) {
        throw std::invalid_argument(place() + ": " + error.what());
    }
}

}  // namespace ambit::maps
