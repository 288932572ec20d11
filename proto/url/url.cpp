#include "proto/url/url.hpp"

#include <uriparser/Uri.h>

#include <charconv>
#include <memory>

namespace ambit {
namespace {

/// The parts point into the text.
class UriParts : public UriUriA {
public:
    explicit UriParts(const std::string& text)
        : UriUriA{},
          is_valid_(uriParseSingleUriExA(this, text.data(), text.data() + text.size(), nullptr) ==
                    URI_SUCCESS) {}
    UriParts(const UriParts&) = delete;
    UriParts& operator=(const UriParts&) = delete;
    ~UriParts() { uriFreeUriMembersA(this); }

    [[nodiscard]] bool is_valid() const { return is_valid_; }

private:
    bool is_valid_;
};

std::string text_in(const UriTextRangeA& range) {
    return {range.first, range.afterLast};
}

}  // namespace

std::optional<Url> Url::parse(std::string_view text) {
    const std::string whole(text);
    const UriParts parts(whole);
    if (!parts.is_valid() || parts.userInfo.first != nullptr) {
        return std::nullopt;
    }
    Url url{.scheme = text_in(parts.scheme), .host = text_in(parts.hostText)};
    if (url.scheme.empty() || url.host.empty() || parts.hostData.ipFuture.first != nullptr) {
        return std::nullopt;
    }
    url.authority = parts.hostData.ip6 != nullptr ? '[' + url.host + ']' : url.host;
    if (const UriTextRangeA port = parts.portText; port.first != nullptr) {
        if (std::from_chars(port.first, port.afterLast, url.port.emplace()).ec != std::errc()) {
            return std::nullopt;
        }
        url.authority.append(":").append(text_in(port));
    }
    url.rest = text.substr((url.scheme + "://" + url.authority).size());
    return url;
}

std::optional<QueryValues> parse_query(std::string_view query) {
    const std::string whole = std::string("?").append(query);
    const UriParts parts(whole);
    UriQueryListA* list = nullptr;
    // The library gives C strings, which a NUL would cut short.
    if (!parts.is_valid() || parts.fragment.first != nullptr ||
        query.find("%00") != std::string_view::npos ||
        uriDissectQueryMallocA(&list, nullptr, parts.query.first, parts.query.afterLast) !=
            URI_SUCCESS) {
        return std::nullopt;
    }
    const std::unique_ptr<UriQueryListA, decltype(&uriFreeQueryListA)> owner(list,
                                                                             uriFreeQueryListA);
    QueryValues values;
    for (const UriQueryListA* item = list; item != nullptr; item = item->next) {
        values.insert_or_assign(item->key, item->value != nullptr ? item->value : "");
    }
    return values;
}

}  // namespace ambit
