#pragma once

#include <optional>
#include <string_view>

namespace ambit::text {

/// What to say of a line that `line_of_overlong_key` finds.
inline constexpr std::string_view overlong_key = "a dotted key may have at most 32 parts";

/// The first line of a TOML text that has such a key, counting from 1. Ask before parsing: toml++
/// recurses once for each part of a key, with no limit, so a long one overflows the stack.
[[nodiscard]] std::optional<std::size_t> line_of_overlong_key(std::string_view toml);

}  // namespace ambit::text
