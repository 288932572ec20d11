#include "server/text/toml_keys.hpp"

#include <algorithm>

namespace ambit::text {
namespace {

constexpr std::size_t max_key_parts = 32;

/// The size of the string that `rest` starts with, quotes included.
std::size_t string_size(std::string_view rest) {
    const char quote = rest.front();
    const bool is_multiline = rest.starts_with("\"\"\"") || rest.starts_with("'''");
    const std::string_view delimiter = rest.substr(0, is_multiline ? 3 : 1);
    for (std::size_t at = delimiter.size(); at < rest.size(); ++at) {
        if (rest[at] == '\\' && quote == '"') {
            ++at;
        } else if (rest.substr(at).starts_with(delimiter)) {
            // A multi-line string may end in quotes of its own, just inside the delimiter.
            return is_multiline ? std::min(rest.find_first_not_of(quote, at), rest.size()) : at + 1;
        }
    }
    return rest.size();
}

}  // namespace

std::optional<std::size_t> line_of_overlong_key(std::string_view toml) {
    // Outside strings and comments, only a key has several dots with no separator between them.
    std::size_t parts = 1;
    for (std::size_t at = 0; at < toml.size();) {
        const char next = toml[at];
        if (next == '"' || next == '\'') {
            at += string_size(toml.substr(at));
        } else if (next == '#') {
            at = toml.find('\n', at);
        } else if (next == '.' && ++parts > max_key_parts) {
            return 1 + std::ranges::count(toml.substr(0, at), '\n');
        } else {
            parts = next == '=' || next == ',' || next == '\n' ? 1 : parts;
            ++at;
        }
    }
    return std::nullopt;
}

}  // namespace ambit::text
