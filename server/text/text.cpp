#include "server/text/text.hpp"

#include <array>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <fstream>
#include <system_error>

namespace ambit::maps {
namespace {

bool is_continuation(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

bool is_surrogate(char32_t code) {
    return code >= 0xD800 && code <= 0xDFFF;
}

void append_utf8(std::string& out, char32_t code) {
    constexpr std::array<unsigned, 4> leads{0, 0xC0, 0xE0, 0xF0};
    const unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    out += static_cast<char>(leads[more] | (code >> (6 * more)));
    for (unsigned left = more; left > 0; --left) {
        out += static_cast<char>(0x80U | ((code >> (6 * (left - 1))) & 0x3FU));
    }
}

bool is_utf8(std::string_view text) {
    constexpr std::array<char32_t, 4> least{0, 0x80, 0x800, 0x10000};
    for (std::size_t at = 0; at < text.size();) {
        const auto lead = static_cast<unsigned char>(text[at++]);
        if (lead < 0x80) {
            continue;
        }
        const unsigned more = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
        char32_t code = lead & (0x3FU >> more);
        for (unsigned taken = 0; taken < more; ++taken, ++at) {
            if (at == text.size() || !is_continuation(text[at])) {
                return false;
            }
            code = (code << 6U) | (static_cast<unsigned char>(text[at]) & 0x3FU);
        }
        if (lead < 0xC0 || lead > 0xF4 || code < least[more] || code > 0x10FFFF ||
            is_surrogate(code)) {
            return false;
        }
    }
    return true;
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
    const auto unit = [&](std::size_t at) -> char32_t {
        if (at + 2 > bytes.size()) {
            throw std::invalid_argument("the UTF-16 text ends in the middle of a character");
        }
        const char32_t first = static_cast<unsigned char>(bytes[at]);
        const char32_t second = static_cast<unsigned char>(bytes[at + 1]);
        return big_endian ? (first << 8U) | second : (second << 8U) | first;
    };
    std::string out;
    for (std::size_t at = 0; at < bytes.size(); at += 2) {
        char32_t code = unit(at);
        if (is_surrogate(code)) {
            at += 2;
            const char32_t low = unit(at);
            if (code >= 0xDC00 || low < 0xDC00 || !is_surrogate(low)) {
                throw std::invalid_argument("the text is not valid UTF-16; save it as UTF-8");
            }
            code = 0x10000 + ((code - 0xD800) << 10U) + (low - 0xDC00);
        }
        append_utf8(out, code);
    }
    return out;
}

std::string from_windows_1252(std::string_view bytes) {
    // The only bytes whose characters differ from Unicode's of the same number.
    constexpr std::u16string_view from_0x80 = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
    static_assert(from_0x80.size() == 32);
    std::string out;
    for (const char byte : bytes) {
        const char32_t code = static_cast<unsigned char>(byte);
        append_utf8(out, code >= 0x80 && code < 0xA0 ? from_0x80[code - 0x80] : code);
    }
    return out;
}

}  // namespace

std::string read_bytes(const std::filesystem::path& file, const Limit& limit) {
    std::error_code no_size;
    const std::uintmax_t size = std::filesystem::file_size(file, no_size);
    limit.check(no_size ? 0 : size);

    std::ifstream stream(file, std::ios::binary);
    std::string bytes;
    std::array<char, 1U << 16U> block{};
    while (stream) {
        stream.read(block.data(), block.size());
        bytes.append(block.data(), static_cast<std::size_t>(stream.gcount()));
        limit.check(bytes.size());
    }
    if (!stream.eof()) {
        throw std::invalid_argument("cannot be read: " + std::generic_category().message(errno));
    }
    return bytes;
}

std::string to_utf8(std::string_view bytes) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    const bool starts_ascii_16 = bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0);
    std::string text;
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") || starts_ascii_16) {
        text = from_utf16(bytes, bytes[0] == '\xFE' || bytes[0] == 0);
    } else {
        bytes.remove_prefix(bytes.starts_with(mark) ? mark.size() : 0);
        text = is_utf8(bytes) ? std::string(bytes) : from_windows_1252(bytes);
    }
    if (text.starts_with(mark)) {
        text.erase(0, mark.size());
    }
    if (text.find('\0') != std::string::npos) {
        throw std::invalid_argument("this is not a text file; save or export it as UTF-8 text");
    }
    return text;
}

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

std::string escaped(std::string_view text) {
    constexpr std::string_view hex = "0123456789abcdef";
    std::string out;
    for (const char c : text) {
        const auto code = static_cast<unsigned char>(c);
        if (code < 0x20 || code == 0x7F) {
            out += "\\u00";
            out += hex[code >> 4U];
            out += hex[code & 15U];
            continue;
        }
        if (c == '"' || c == '\\') {
            out += '\\';
        }
        out += c;
    }
    return out;
}

std::string cited(std::string_view text) {
    std::size_t shown = std::min<std::size_t>(text.size(), 80);
    while (shown > 0 && shown < text.size() && is_continuation(text[shown])) {
        --shown;
    }
    return '"' + escaped(text.substr(0, shown)) + (shown < text.size() ? "…\"" : "\"");
}

}  // namespace ambit::maps
