#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace ambit {

/// An absolute URL with a host, such as http://[::1]:7780/join.
struct Url {
    std::string scheme;
    /// The host and the port as they were written, which is what a Host header holds.
    std::string authority;
    /// An IPv6 address has no brackets here.
    std::string host;
    std::optional<std::uint16_t> port;
    /// The path, the query and the fragment, as they were written.
    std::string rest;

    /// Empty unless the text is such a URL by RFC 3986, with no user name.
    static std::optional<Url> parse(std::string_view text);
};

using QueryValues = std::map<std::string, std::string, std::less<>>;

/// Decodes what follows a URL's `?`. Of two values with one name, the last counts. Empty if the
/// query is not valid by RFC 3986, or holds a NUL.
std::optional<QueryValues> parse_query(std::string_view query);

}  // namespace ambit
