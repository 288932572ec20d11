#include "proto/url/url.hpp"

#include <gtest/gtest.h>

namespace ambit {
namespace {

TEST(Url, IsTakenApart) {
    const Url url = Url::parse("http://[::1]:7780/a/b?c#d").value();
    EXPECT_EQ(url.scheme, "http");
    EXPECT_EQ(url.authority, "[::1]:7780");
    EXPECT_EQ(url.host, "::1");
    EXPECT_EQ(url.port, 7780);
    EXPECT_EQ(url.rest, "/a/b?c#d");
    EXPECT_EQ(Url::parse("https://my_host").value().port, std::nullopt);
    for (const char* text : {"", "host:80", "//host", "http://", "http://a b", "http://a\r\nb",
                             "http://host:", "http://host:65536", "http://localhost@host"}) {
        EXPECT_FALSE(Url::parse(text)) << text;
    }
}

TEST(Url, AQueryIsDecodedWholeOrRefused) {
    EXPECT_EQ(parse_query("a=1&text=caf%C3%A9+%26&flag&a=2"),
              (QueryValues{{"a", "2"}, {"flag", ""}, {"text", "café &"}}));
    EXPECT_EQ(parse_query(""), QueryValues{});
    for (const char* query : {"a=%", "a=%4", "a=%zz", "a=1%002", "a=1#2"}) {
        EXPECT_FALSE(parse_query(query)) << query;
    }
}

}  // namespace
}  // namespace ambit
