#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace ambit::inline base {

/// A path as UTF-8. With Microsoft's library, `path::string` gives the user's code page instead,
/// and throws for a letter that is not in it. On Linux the two give the same bytes.
[[nodiscard]] inline std::string utf8_of(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

[[nodiscard]] inline std::filesystem::path path_of_utf8(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

}  // namespace ambit::inline base
