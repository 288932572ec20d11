#pragma once

#include "server/base/limit.hpp"

#include <filesystem>
#include <string>
#include <string_view>

// Reading files as people's editors and spreadsheets save them. Every text file that a person
// supplies comes through here. Failures throw std::invalid_argument, which does not name the file.

namespace ambit::text {

/// Reads to the end of a file or a pipe.
[[nodiscard]] std::string read_bytes(const std::filesystem::path& file, const Limit& limit);

/// Gives valid UTF-8 with no byte-order mark, from up to 1 GiB of UTF-8, UTF-16 or Windows-1252. A
/// stray byte in Unicode text is kept as its number, such as %XEB. Throws for a binary file.
[[nodiscard]] std::string decode(std::string_view bytes);

/// UTF-8 text without its byte-order mark, if it has one.
[[nodiscard]] inline std::string_view without_mark(std::string_view utf8) {
    constexpr std::string_view mark = "\uFEFF";
    return utf8.substr(utf8.starts_with(mark) ? mark.size() : 0);
}

}  // namespace ambit::text
