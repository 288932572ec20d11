#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

// Taking apart text that people typed, and showing it safely.

namespace ambit::text {

[[nodiscard]] std::string_view trimmed(std::string_view text);
[[nodiscard]] std::string lower_case(std::string_view text);

/// Empty unless the whole text is a finite number.
[[nodiscard]] std::optional<double> to_number(std::string_view text);

/// As much of any bytes as fits `max_bytes`, as valid UTF-8. A character is never cut in two, and a
/// byte that is not UTF-8 becomes U+FFFD.
[[nodiscard]] std::string utf8_prefix(std::string_view bytes, std::size_t max_bytes);

/// Any bytes, escaped as inside a JSON or TOML string. The result is one line of valid UTF-8 that
/// cannot upset a terminal. A byte that is not UTF-8 becomes U+FFFD.
[[nodiscard]] std::string escaped(std::string_view bytes);
/// `escaped`, between double quotes.
[[nodiscard]] std::string json_string(std::string_view bytes);

/// A user's text for a message: escaped, in quotes, and cut short with … after 80 bytes.
[[nodiscard]] std::string cited(std::string_view bytes);
/// A library's or a user's longer text for a message, with no quotes: one line that is safe on a
/// terminal, cut short with … after 200 bytes.
[[nodiscard]] std::string excerpt(std::string_view bytes);

/// Runs `work`, and puts `place()` before the message of any std::invalid_argument that it throws.
template <class Place, class Work>
decltype(auto) within(const Place& place, const Work& work) {
    try {
        return work();
    } catch (const std::invalid_argument& error) {
        throw std::invalid_argument(place() + ": " + error.what());
    }
}

}  // namespace ambit::text
