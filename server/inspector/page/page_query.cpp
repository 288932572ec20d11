#include "server/inspector/page/page_query.hpp"

#include <algorithm>
#include <charconv>

namespace ambit::inspector::page {
namespace {

/// Takes what comes before a separator, and the separator, off the front of `rest`.
std::string_view take_until(std::string_view& rest, char separator) {
    const std::string_view taken = rest.substr(0, rest.find(separator));
    rest.remove_prefix(std::min(taken.size() + 1, rest.size()));
    return taken;
}

std::string unescape(std::string_view escaped) {
    std::string text;
    for (std::size_t at = 0; at < escaped.size(); ++at) {
        if (escaped[at] != '%') {
            text += escaped[at] == '+' ? ' ' : escaped[at];
            continue;
        }
        const std::string_view digits = escaped.substr(at + 1, 2);
        const auto byte = parse_whole(digits, 16);
        if (digits.size() < 2 || !byte) {
            throw PageError(400, "a % in the query must be followed by two hex digits");
        }
        text += static_cast<char>(*byte);
        at += 2;
    }
    return text;
}

}  // namespace

std::optional<std::uint64_t> parse_whole(std::string_view digits, int base) {
    std::uint64_t value = 0;
    const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), value, base);
    return error == std::errc{} && stop == digits.end() ? std::optional(value) : std::nullopt;
}

PageQuery::PageQuery(std::string_view target) {
    if (target.size() > max_bytes) {
        throw PageError(414, "the address is over " + std::to_string(max_bytes) + " bytes long");
    }
    path_ = take_until(target, '?');
    while (!target.empty()) {
        std::string_view value = take_until(target, '&');
        const std::string_view name = take_until(value, '=');
        values_.insert_or_assign(unescape(name), unescape(value));
    }
}

const std::string& PageQuery::text(std::string_view name) const {
    const auto found = values_.find(name);
    if (found == values_.end()) {
        throw PageError(400, "the query needs " + std::string(name));
    }
    return found->second;
}

std::uint64_t PageQuery::number(std::string_view name) const {
    const auto value = parse_whole(text(name));
    if (!value) {
        throw PageError(400, std::string(name) + " must be a whole number from 0 to 2^64 - 1");
    }
    return *value;
}

std::optional<std::uint64_t> PageQuery::optional_number(std::string_view name,
                                                        std::uint64_t most) const {
    if (!values_.contains(name)) {
        return std::nullopt;
    }
    const std::uint64_t value = number(name);
    if (value > most) {
        throw PageError(400, std::string(name) + " must be at most " + std::to_string(most));
    }
    return value;
}

}  // namespace ambit::inspector::page
