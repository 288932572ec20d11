#include <ambit/settings/setting_table.hpp>

#include "tests/settings/error_of.hpp"
#include "tests/support/temp_folder.hpp"

#include <gtest/gtest.h>

namespace ambit {
namespace {

using test::error_of;
using Texts = std::vector<std::string>;
using Cases = std::vector<std::pair<const char*, const char*>>;

class SettingTableTest : public testing::Test {
protected:
    SettingTableTest() {
        table.add("game.damage", damage, "Whether shots hurt.");
        table.add("game.rifle.range", range, "In metres.", {0.05, 500});
        table.add("game.lives", lives, "");
        table.add("game.gravity", gravity, "");
        table.add("game.mode", mode, "", TextRule::one_of({"teams", "all"}));
        table.add("game.map", map, "");
        table.add("game.tags", tags, "");
        table.add("game.ids", ids, "");
        table.add("name", name, "");
    }

    std::string load_error(std::string_view text) {
        return error_of([&] { table.load_text(text, "a.toml"); });
    }

    SettingTable table;
    bool damage = true;
    float range = 0.05F;
    std::uint8_t lives = 3;
    std::optional<double> gravity;
    std::string mode = "teams";
    std::filesystem::path map;
    Texts tags;
    std::vector<std::uint64_t> ids;
    std::string name;
};

TEST_F(SettingTableTest, LoadsEveryKindFromAFileSavedOnWindows) {
    const test::TempFolder folder;
    table.load_file(folder.write("sub/a.toml",
                                 "\xef\xbb\xbfname = 'Zoë'\r\n[game]\r\ndamage = false\r\n"
                                 "lives = 255\r\ngravity = -9.8\r\nmap = 'maps/m.tmj'\r\n"
                                 "tags = 'one'\r\nids = [1, 9007199254740993]\r\n"
                                 "[game.rifle]\r\nrange = 80"));
    EXPECT_EQ(name, "Zoë");
    EXPECT_FALSE(damage);
    EXPECT_EQ(lives, 255);
    EXPECT_EQ(gravity, -9.8);
    EXPECT_EQ(map, folder.path() / "sub/maps/m.tmj");
    EXPECT_EQ(tags, Texts{"one"});
    EXPECT_EQ(ids, (std::vector<std::uint64_t>{1, 9007199254740993}));
    EXPECT_EQ(range, 80);
    EXPECT_EQ(mode, "teams");
}

TEST_F(SettingTableTest, OnlyARelativePathInAFileIsMoved) {
    table.load_text("game.map = '/maps/m.tmj'", "sub/a.toml");
    EXPECT_EQ(map, "/maps/m.tmj");
    table.load_text("game.map = ''", "sub/a.toml");
    EXPECT_EQ(map, "");
    table.set("game.map=m.tmj");
    EXPECT_EQ(map, "m.tmj");
}

TEST_F(SettingTableTest, SetTakesBareValuesOrThoseOfAFile) {
    table.set("game.damage=false");
    EXPECT_FALSE(damage);
    table.set(" game.rifle.range = .5 ");
    EXPECT_EQ(range, 0.5F);
    table.set("name=a=b, #1");
    EXPECT_EQ(name, "a=b, #1");
    table.set("name=\" x\"");
    EXPECT_EQ(name, " x");
    table.set("game.ids=4,5");
    EXPECT_EQ(ids, (std::vector<std::uint64_t>{4, 5}));
    for (const auto& [text, expected] :
         std::vector<std::pair<std::string, Texts>>{{"a b, 2", {"a b", "2"}},
                                                    {"", {}},
                                                    {"[::1]:7,[::2]", {"[::1]:7", "[::2]"}},
                                                    {"['a,b', \"c\"]", {"a,b", "c"}},
                                                    {"[]", {}}}) {
        table.set("game.tags=" + text);
        EXPECT_EQ(tags, expected);
    }
}

TEST_F(SettingTableTest, AFaultInAFileNamesItsLineAndChangesNothing) {
    const std::string before = table.to_toml();
    for (const auto& [text, message] : Cases{
             {"livse = 1", "3: unknown key \"game.livse\"; did you mean game.lives?"},
             {"range = 1", "3: unknown key \"game.range\"; did you mean game.rifle.range?"},
             {"[gmae]\nMode = 1", "4: unknown key \"gmae.Mode\"; did you mean game.mode?"},
             {"[nmae]", "3: unknown key \"nmae\"; did you mean name?"},
             {R"("map\n" = 1)", R"(3: unknown key "game.map\u000a"; did you mean game.map?)"},
             {"lives = 256\nids = 'x'",
              "3: game.lives must be a whole number from 0 to 255, not 256"},
             {"lives = 2.0",
              "3: game.lives must be a whole number from 0 to 255, not the decimal 2"},
             {"gravity = '1'", "3: game.gravity must be a number, not the quoted text \"1\""},
             {"gravity = inf", "3: game.gravity must be a number, not inf"},
             {"gravity = [1]", "3: game.gravity must be a number, not a list"},
             {"gravity.x = 1", "3: game.gravity must be a number, not a table"},
             {"gravity = 2026-01-01", "3: game.gravity must be a number, not a date or a time"},
             {"rifle.range = nan",
              "3: game.rifle.range must be a number from 0.05 to 500, not nan"},
             {"mode = 'x'", "3: game.mode must be one of teams, all, not \"x\""},
             {"map = true", "3: game.map must be a path, not true"},
             {R"(map = "a\u0000")", R"(3: game.map must be a path, not "a\u0000")"},
             {"tags = [\n'a',\n2]", "5: game.tags must be a list, each item text, not 2"},
             {"rifle.range = 1\n'rifle.range' = 2", "4: game.rifle.range is set twice; remove one"},
         }) {
        EXPECT_EQ(load_error(std::string("[game]\ndamage = false\n") + text),
                  std::string("a.toml:") + message);
        EXPECT_EQ(table.to_toml(), before);
    }
    EXPECT_TRUE(load_error("\nname = bare").starts_with("a.toml:2: not valid TOML: "));
    EXPECT_TRUE(load_error(std::string("PK\3\4\0\0", 6)).starts_with("a.toml: this is not a text"));
    EXPECT_EQ(load_error("[game]\n[game.rifle]"), "");
}

TEST_F(SettingTableTest, AHugeKeyOrValueIsRefusedInAShortMessage) {
    std::string dotted = "a";
    std::string many_keys;
    for (int part = 0; part < 100'000; ++part) {
        dotted += ".a";
        many_keys += "k" + std::to_string(part) + " = 1\n";
    }
    for (const std::string& text : {dotted + " = 1", '[' + dotted + ']', "[[" + dotted + "]]",
                                    "name = {" + dotted + " = 1}"}) {
        EXPECT_EQ(load_error('\n' + text), "a.toml:2: a dotted key may have at most 32 parts");
    }
    const std::string huge(200'000, 'x');
    const std::vector<std::string> errors{
        load_error(huge + " = 1"),
        load_error('[' + huge + "]\n" + many_keys),
        load_error(huge + " = 1\n" + huge + " = 2"),
        load_error("game.mode = '" + huge + "'"),
        load_error("game.lives = '" + huge + "'"),
        error_of([&] { table.set(huge); }),
        error_of([&] { table.set("game.lives=" + huge); }),
        error_of([&] { table.set("game.tags=[{" + dotted + "=1}]"); })};
    for (const std::string& error : errors) {
        EXPECT_GT(error.size(), 0U);
        EXPECT_LT(error.size(), 300U);
    }
}

TEST_F(SettingTableTest, AFaultInAnAssignmentNamesItsKeyAndChangesNothing) {
    const std::string before = table.to_toml();
    for (const std::string text :
         {"game.lives=", "game.lives=-1", "game.lives=3x", "game.lives=1.5", "game.lives=true",
          "game.damage=1", "game.gravity=nan", "game.gravity=1e999", "game.gravity=1,5",
          "game.rifle.range=0.04", "game.ids=1,,2", "game.ids=1,-2",
          "game.ids=18446744073709551616", "game.tags=\"a\",\"b\"", "name='a'\nb=1"}) {
        const std::string error = error_of([&] { table.set(text); });
        EXPECT_TRUE(error.starts_with(text.substr(0, text.find('=')) + " must be ")) << text;
        EXPECT_EQ(error.find('\n'), std::string::npos);
    }
    EXPECT_EQ(error_of([&] { table.set("name"); }), "\"name\" has no value; write KEY=VALUE");
    EXPECT_EQ(error_of([&] { table.set("lives=1"); }),
              "unknown key \"lives\"; did you mean game.lives?");
    EXPECT_EQ(table.to_toml(), before);
}

TEST_F(SettingTableTest, AFileThatCannotBeReadIsAnError) {
    const test::TempFolder folder;
    for (const auto& [file, cause] :
         {std::pair{folder.path() / "absent.toml", "cannot be read: No such file"},
          {folder.path(), "cannot be read: Is a directory"},
          {folder.write("huge.toml", std::string(4'000'001, '\n')), "more than 4000000 bytes"}}) {
        const std::filesystem::path& path = file;
        const std::string error = error_of([&] { table.load_file(path); });
        EXPECT_TRUE(error.starts_with(path.string() + ": " + cause)) << error;
    }
    EXPECT_NO_THROW(table.load_file(folder.write("empty.toml", "")));
}

TEST_F(SettingTableTest, ADumpLoadsAgainFromAnywhere) {
    EXPECT_EQ(table.to_toml(),
              "name = \"\"\n\n[game]\ndamage = true\nlives = 3\n# gravity is not set\n"
              "mode = \"teams\"\nmap = \"\"\ntags = []\nids = []\n\n[game.rifle]\nrange = 0.05\n");
    const Texts awkward{"\"\\\n\x7f é", ""};
    for (const double number : {0.0, 0.1 + 0.2, -1e300, 5e-7, 123456789012345678901.0, 1e15}) {
        gravity = number;
        tags = awkward;
        map = "m.tmj";
        const std::string dump = table.to_toml();
        gravity.reset();
        tags.clear();
        table.load_text(dump, "elsewhere/a.toml");
        EXPECT_EQ(gravity, number);
        EXPECT_EQ(tags, awkward);
        EXPECT_EQ(map, std::filesystem::absolute("m.tmj"));
    }
}

TEST_F(SettingTableTest, HelpGivesDefaultsAndNotPresentValues) {
    table.set("game.rifle.range=9");
    EXPECT_TRUE(table.help().starts_with(
        "  game.damage = true  (true or false)\n      Whether shots hurt.\n"
        "  game.rifle.range = 0.05  (a number from 0.05 to 500)\n      In metres.\n"));
}

TEST_F(SettingTableTest, RefusesAKeyThatNoFileCouldHold) {
    for (const char* key : {"", "a b", ".a", "a.", "a..b", "name", "name.first", "game.rifle"}) {
        EXPECT_THROW(table.add(key, lives, ""), std::invalid_argument) << key;
    }
    EXPECT_NO_THROW(table.add("game.rifles", lives, ""));
}

}  // namespace
}  // namespace ambit
