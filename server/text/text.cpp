#include "server/text/text.hpp"

#include <fmt/format.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>

namespace ambit::text {
namespace {

struct Character {
    /// Negative for a byte that is not UTF-8.
    UChar32 code = 0;
    std::string_view bytes;

    [[nodiscard]] bool is_valid() const { return code >= 0; }
};

Character take_character(std::string_view& text) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
    const auto available = static_cast<int>(std::min<std::size_t>(text.size(), U8_MAX_LENGTH));
    UChar32 code = 0;
    int size = 0;
    U8_NEXT(bytes, size, available, code);  // NOLINT(bugprone-*): the macro is ICU's.
    const Character taken{code, text.substr(0, code >= 0 ? size : 1)};
    text.remove_prefix(taken.bytes.size());
    return taken;
}

/// Control codes, line separators, and the marks that turn the direction of text.
bool upsets_a_terminal(UChar32 code) {
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

/// Puts a backslash before each of `specials`, and writes unsafe characters as \uXXXX.
std::string escape(std::string_view bytes, std::string_view specials) {
    std::string out;
    while (!bytes.empty()) {
        const Character next = take_character(bytes);
        if (!next.is_valid() || upsets_a_terminal(next.code)) {
            out += fmt::format("\\u{:04x}", next.is_valid() ? next.code : 0xFFFD);
        } else {
            out += specials.find(next.bytes) != std::string_view::npos ? "\\" : "";
            out += next.bytes;
        }
    }
    return out;
}

std::string shortened(std::string_view bytes, std::size_t max_bytes) {
    return bytes.size() <= max_bytes ? std::string(bytes) : utf8_prefix(bytes, max_bytes) + "…";
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
    while (!text.empty() && is_space(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && is_space(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

std::string lower_case(std::string_view text) {
    std::string out(text);
    for (char& c : out) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return out;
}

std::optional<double> to_number(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    double value = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || stop != text.data() + text.size() || !std::isfinite(value)) {
        return std::nullopt;
    }
    return value;
}

std::string utf8_prefix(std::string_view bytes, std::size_t max_bytes) {
    std::string out;
    while (!bytes.empty()) {
        const Character next = take_character(bytes);
        const std::string_view shown = next.is_valid() ? next.bytes : "\uFFFD";
        if (out.size() + shown.size() > max_bytes) {
            break;
        }
        out += shown;
    }
    return out;
}

std::string escaped(std::string_view bytes) {
    return escape(bytes, "\"\\");
}

std::string json_string(std::string_view bytes) {
    return fmt::format("\"{}\"", escaped(bytes));
}

std::string cited(std::string_view bytes) {
    return json_string(shortened(bytes, 80));
}

std::string excerpt(std::string_view bytes) {
    return escape(shortened(bytes, 200), "");
}

}  // namespace ambit::text
