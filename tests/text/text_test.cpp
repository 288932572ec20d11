#include "server/text/text.hpp"
#include "server/text/text_file.hpp"
#include "server/text/toml_keys.hpp"
#include "server/text/utc.hpp"

#include <gtest/gtest.h>

namespace ambit::text {
namespace {

std::string repeated(const std::string& piece, int times) {
    std::string out;
    for (; times > 0; --times) {
        out += piece;
    }
    return out;
}

std::string as_utf16(std::u16string_view units, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : units) {
        bytes += static_cast<char>(big_endian ? unit >> 8U : unit);
        bytes += static_cast<char>(big_endian ? unit : unit >> 8U);
    }
    return bytes;
}

TEST(Decoding, GivesTheSameTextFromEveryEncoding) {
    struct Sample {
        std::string utf8;
        std::u16string utf16;
        std::string windows;
    };
    // Statistical detectors misread the first three, which have one accent each.
    const Sample samples[] = {
        {"tick,id,x,y\n0,Søren,0,0\n", u"tick,id,x,y\n0,Søren,0,0\n",
         "tick,id,x,y\n0,S\xF8ren,0,0\n"},
        {"Walk in the café on the first day of the test\n",
         u"Walk in the café on the first day of the test\n",
         "Walk in the caf\xE9 on the first day of the test\n"},
        {"{\"name\":\"Wände\"}", u"{\"name\":\"Wände\"}", "{\"name\":\"W\xE4nde\"}"},
        {"0;1;€;“2”\r\n", u"0;1;€;“2”\r\n",
         "0;1;\x80;\x93"
         "2\x94\r\n"},
        {"x", u"x", "x"}};
    for (const auto& [utf8, utf16, windows] : samples) {
        for (const std::string& bytes :
             {utf8, "\xEF\xBB\xBF" + utf8, windows, "\xEF\xBB\xBF" + windows}) {
            EXPECT_EQ(decode(bytes), utf8);
        }
        for (const std::u16string& units : {utf16, u"\uFEFF" + utf16}) {
            // One letter alone is too little to tell UTF-16 by.
            for (const bool big_endian : {false, true}) {
                EXPECT_TRUE(units.size() == 1 || decode(as_utf16(units, big_endian)) == utf8)
                    << utf8;
            }
        }
    }
    EXPECT_EQ(decode(as_utf16(u"\uFEFF地図🙂", false)), "地図🙂");
    EXPECT_EQ(decode("地図"), "地図");
    EXPECT_EQ(decode(""), "");
}

TEST(Decoding, LosesNoByte) {
    const std::string accents = repeated("é", 30);
    EXPECT_EQ(decode(accents + " Zo\xEB Zo\xE9 "), accents + " Zo%XEB Zo%XE9 ");
    const std::string ascii(1'000'000, '0');
    EXPECT_TRUE(decode(ascii + "Zo\xEB\n") == ascii + "Zoë\n");
    EXPECT_TRUE(decode(ascii + "Zoë\n") == ascii + "Zoë\n");
    EXPECT_EQ(decode("0,1,2,Jos\xE9"), "0,1,2,José");
    const std::u16string chinese = u"#移动轨迹数据导出文件第一版本\ntick";
    EXPECT_EQ(decode({reinterpret_cast<const char*>(chinese.data()), 2 * chinese.size()}),
              "#移动轨迹数据导出文件第一版本\ntick");
    // These five have no letter in Windows-1252.
    EXPECT_EQ(decode("a\x81\x8D\x8F\x90\x9D"), "a\u0081\u008D\u008F\u0090\u009D");
    EXPECT_THROW(static_cast<void>(decode(std::string("PK\3\4\0\0", 6))), std::invalid_argument);
}

TEST(Escaping, LeavesOneSafeLine) {
    EXPECT_EQ(json_string("a\"b\\c\n\x1b[2J é😀"), R"("a\"b\\c\u000a\u001b[2J é😀")");
    EXPECT_EQ(json_string(std::string("\0\x7f\xc2\x9b", 4)), R"("\u0000\u007f\u009b")");
    EXPECT_EQ(excerpt("saw '\\q' and \"\n\""), R"(saw '\q' and "\u000a")");
    // Cut short, overlong, a surrogate, and past the last code point.
    for (const std::string bytes : {"\xe2\x82", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80"}) {
        EXPECT_EQ(escaped(bytes), repeated(R"(\ufffd)", static_cast<int>(bytes.size())));
    }
}

TEST(Escaping, NeverCutsACharacterInTwo) {
    EXPECT_EQ(utf8_prefix(repeated("€", 86), 256), repeated("€", 85));
    EXPECT_EQ(utf8_prefix("a\xFFz", 4), "a\uFFFD");
    EXPECT_EQ(cited(repeated("€", 27)), '"' + repeated("€", 26) + "…\"");
    EXPECT_EQ(cited(repeated("a", 80)), '"' + repeated("a", 80) + '"');
    EXPECT_EQ(excerpt(repeated("a", 1000)), repeated("a", 200) + "…");
}

TEST(TomlKeys, OnlyAKeyOfTooManyPartsIsFound) {
    const std::string dots = repeated("a.", 32);
    for (const std::string& line :
         {dots + "a = 1", '[' + dots + "a]", "[[" + dots + "a]]", "k = [{" + dots + "a = 1}]",
          repeated("\"=,#\" . ", 32) + "a = 1", repeated("'\\'.", 32) + "a = 1",
          "k = [\"\"\"a\"\"\"\", {" + dots + "a = 1}]"}) {
        EXPECT_EQ(line_of_overlong_key("# it's\n" + line), 2U) << line;
    }
    for (const std::string& line :
         {repeated("a.", 31) + "a = 1.5", "k = [" + repeated("1.5, ", 99) + ']', "# " + dots,
          "k = \"\\\"" + dots + '"', "k = '''\n'" + dots + "'''", repeated("a.b = 1\n", 99)}) {
        EXPECT_EQ(line_of_overlong_key(line), std::nullopt) << line;
    }
}

TEST(Times, AreReadAsPeopleWriteThem) {
    const std::chrono::system_clock::time_point time(std::chrono::seconds(1'798'234'800));
    EXPECT_EQ(format_utc(time + std::chrono::milliseconds(999)), "2026-12-25T21:40:00Z");
    EXPECT_EQ(format_utc(time + std::chrono::milliseconds(50), true), "2026-12-25T21:40:00.050Z");
    for (const char* text :
         {"2026-12-25T21:40:00Z", "2026-12-25 21:40", "2026-12-25T22:40+01:00",
          "2026-12-25T16:10:00.000-05:30", "2026-12-25T21:40:00.000000000000Z"}) {
        EXPECT_EQ(parse_utc(text), time) << text;
    }
    EXPECT_EQ(parse_utc("2026-12-25T21:40:00.5Z"), time + std::chrono::milliseconds(500));
    for (const char* text : {"", "2026-02-30T00:00Z", "2026-12-25", "2026-12-25T24:00Z",
                             "2026-12-25T21:60", "2026-12-25T21:40:61", "2026-12-25T21:40Zx",
                             "2026-12-25T21:40+99:00", "2026-12-25T21:40:99999999999999999999",
                             "9999-01-01T00:00Z", "2026-12-25T21:40:", "2026-12-25T21:40:Z",
                             "2026-12-25T21:40:.Z", "2026-12-25Tnan:40:00Z"}) {
        EXPECT_FALSE(parse_utc(text)) << text;
    }
}

}  // namespace
}  // namespace ambit::text
