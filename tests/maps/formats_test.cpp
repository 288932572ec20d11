#include "tests/maps/map_fixture.hpp"
#include "tests/support/temp_folder.hpp"

#include <sys/stat.h>

namespace ambit::maps {
namespace {

struct Packed {
    const char* compression;
    const char* base64;
};

// The cells 1,1,0,0 and 0,0,0,2147483653.
constexpr Packed packings[] = {
    {"", "AQAAAAEAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAUAAIA="},
    {"zlib", "eJxjZGBgYGTADlgZGBoAAPAAiA=="},
    {"gzip", "H4sIAAAAAAACA2NkYGBgZMAOWBkYGgAI3gMzIAAAAA=="},
    {"zstd", "KLUv/SAghQAAUAEAAAABAAUAAIABAAooAg=="},
};

std::string xml_layer(const std::string& compression, const std::string& base64,
                      const std::string& size = "") {
    return tmx(tileset() + "<layer name='walls' " + size +
               "><data encoding='base64' compression='" + compression + "'>\n  " + base64 +
               "\n</data></layer>");
}

std::string json_layer(const std::string& members) {
    return tmj(R"({"type":"tilelayer","name":"walls",)" + members + "}");
}

std::string json_object(const std::string& members) {
    return tmj(R"({"type":"objectgroup","name":"walls","objects":[{"id":7,"width":9,"height":9,)" +
               members + "}]}");
}

TEST(Formats, NullMeansAbsentWhereNoNumberIsWanted) {
    EXPECT_EQ(parse(json_object(R"("gid":null,"class":null,"polygon":null,"text":null)")).shapes,
              1U);
}

TEST(Formats, EveryEncodingGivesTheSameWalls) {
    std::vector<std::string> maps{
        tmx(tileset() + tiles("walls", "\n1,1,0,0,\r\n0,0,0,2147483653\n")),
        tmx(tileset() + "<layer name='walls'><data><tile gid='1'/><tile gid='1'/><tile/><tile/>"
                        "<tile/><tile/><tile/><tile gid='2147483653'/></data></layer>"),
        json_layer(R"("data":[1,1.0,0,0,0,0,0,2147483653])")};
    for (const auto& [compression, base64] : packings) {
        maps.push_back(xml_layer(compression, base64));
        maps.push_back(json_layer(std::string(R"("encoding":"base64","compression":")") +
                                  compression + R"(","data":")" + base64 + '"'));
    }
    for (const std::string& text : maps) {
        const Map map = parse(text);
        EXPECT_EQ(extents(map), (Boxes{{{0, 0}, {2, 1}}, {{3, 1}, {4, 2}}})) << text;
        EXPECT_EQ(map.solid_tiles, 3U);
        EXPECT_EQ(map.bounds, (Box{{0, 0}, {4, 2}}));
        EXPECT_TRUE(map.warnings.empty());
    }
}

TEST(Formats, TheWrongNumberOfTilesNamesTheLayer) {
    const std::string expected =
        R"(maps/a.tmx: layer "walls": holds 7 tiles, but its width and height call for 8)";
    EXPECT_EQ(refusal(tmx(tiles("walls", "1,1,1,1,1,1,1"))), expected);
    EXPECT_EQ(refusal(json_layer(R"("data":[1,1,1,1,1,1,1])")), expected);
    for (const auto& [compression, base64] : packings) {
        EXPECT_TRUE(mentions(refusal(xml_layer(compression, base64, "width='9' height='1'")),
                             R"(layer "walls": holds 8 tiles)"));
        // Decompression stops at the size that the layer states.
        EXPECT_TRUE(mentions(refusal(xml_layer(compression, base64, "width='7' height='1'")),
                             *compression != 0 ? "holds more than 7 tiles" : "holds 8 tiles"));
        EXPECT_TRUE(mentions(refusal(xml_layer(compression, std::string(base64, 12))),
                             *compression != 0 ? "data is broken" : "in the middle of a tile"));
    }
}

TEST(Formats, ByteOrderMarksAndUtf16AreRead) {
    for (const std::string& text :
         {tmx(tiles("walls", "1,0,0,0,0,0,0,0")), json_layer(R"("data":[1,0,0,0,0,0,0,0])")}) {
        std::string wide = "\xFF\xFE";
        for (const char c : text) {
            wide += {c, '\0'};
        }
        EXPECT_EQ(parse("\xEF\xBB\xBF" + text).solid_tiles, 1U);
        EXPECT_EQ(parse(wide).solid_tiles, 1U);
    }
}

TEST(Formats, ChunksOfAnInfiniteMapJoinAndSetItsBounds) {
    const Map xml = parse(tmx(tileset() + R"(<layer name="empty"><data encoding="csv"/></layer>
        <layer name="walls"><data encoding="csv">
        <chunk x="-2" y="-1" width="2" height="1">0,1</chunk>
        <chunk x="0" y="-1" width="2" height="1">1,0</chunk>
        <chunk x="9000000" y="9000000" width="1" height="1">1</chunk></data></layer>)",
                              "infinite='1'"));
    const Map json = parse(R"({"infinite":true,"tilewidth":10,"tileheight":10,"layers":[
        {"type":"tilelayer","name":"empty","chunks":[]},
        {"type":"tilelayer","name":"walls","chunks":[
            {"x":-2,"y":-1,"width":2,"height":1,"data":[0,1]},
            {"x":0,"y":-1,"width":2,"height":1,"data":[1,0]},
            {"x":9000000,"y":9000000,"width":1,"height":1,"data":[1]}]}]})");
    for (const Map& map : {xml, json}) {
        EXPECT_EQ(extents(map), (Boxes{{{-1, -1}, {1, 0}}, {{9e6, 9e6}, {9000001, 9000001}}}));
        EXPECT_EQ(map.bounds, (Box{{-2, -1}, {9000001, 9000001}}));
    }
}

TEST(Formats, JsonFromBeforeTiled12IsRead) {
    const Map map = parse(tmj(R"({"type":"tilelayer","name":"a","data":[1,2,3,0,0,0,0,0]})",
                              R"({"firstgid":1,"tileproperties":{"0":{"collides":true}},"tiles":
        {"2":{"objectgroup":{"objects":[{"x":0,"y":0,"width":5,"height":10}]}}}})"));
    EXPECT_EQ(extents(map), (Boxes{{{0, 0}, {1, 1}}, {{2, 0}, {2.5, 1}}}));
}

TEST(Files, ATilesetIsFoundFromTheMapsFolder) {
    const test::TempFolder folder;
    const auto file = folder.write(
        "maps/a.tmj", tmj(R"({"type":"tilelayer","name":"ground","data":[2,3,42,43,44,0,0,0]})",
                          R"({"firstgid":1},{"firstgid":41,"source":"../sets/w.tsj"})"));
    EXPECT_TRUE(mentions(error_of([&] { return load_map(file); }),
                         (folder.path() / "sets/w.tsj: cannot be read: No such file").string()));

    for (const std::string& set :
         {std::string(R"({"tiles":[{"id":2,"properties":[{"name":"collides","value":true}]}]})"),
          "<tileset><tile id='2'>" + collides() + "</tile></tileset>"}) {
        folder.write("sets/w.tsj", set);
        EXPECT_EQ(extents(load_map(file)), (Boxes{{{3, 0}, {4, 1}}}));
    }
}

TEST(Files, OnlyRegularFilesOfALimitedSizeAreRead) {
    const test::TempFolder folder;
    ASSERT_EQ(mkfifo((folder.path() / "pipe").c_str(), 0600), 0);
    const auto piped = folder.write("piped.tmx", tmx(tileset("", "source='pipe'")));
    const auto huge = folder.write("huge.tmx", "");
    std::filesystem::resize_file(huge, (128U << 20U) + 1);

    EXPECT_TRUE(mentions(error_of([&] { return load_map(piped); }), "not a regular file"));
    EXPECT_TRUE(mentions(error_of([&] { return load_map(folder.path()); }), "not a regular file"));
    EXPECT_TRUE(mentions(error_of([&] { return load_map(huge); }), "more than 134217728 bytes"));
}

TEST(Files, ATilesetAndATemplateMayNameEachOther) {
    const Files files{
        {"maps/s.tsx",
         "<tileset><tile id='0'>" + objects("", "<object template='t.tx'/>") + "</tile></tileset>"},
        {"maps/t.tx",
         "<template><tileset firstgid='1' source='s.tsx'/>"
         "<object gid='1' width='10' height='10'/></template>"}};
    EXPECT_EQ(parse(tmx(objects("a", "<object template='t.tx'/>")), {}, files).shapes, 1U);
}

std::string repeated(const std::string& text, int times) {
    std::string out;
    for (int time = 0; time < times; ++time) {
        out += text;
    }
    return out;
}

TEST(Errors, EachNamesItsPlaceAndCause) {
    const auto wall = [](const std::string& object) { return tmx(objects("walls", object)); };
    const std::pair<std::string, const char*> cases[] = {
        {"", "the file is empty"},
        {"return {\n}", R"(but the file starts with "return {")"},
        {std::string("PK\3\4\0\0", 6), "not a text file"},
        {"<map>\n<layer>\n</map>", "broken XML at line 3"},
        {"{\n\"width\":}", "broken JSON: parse error at line 2"},
        {R"({"width":1e999})", "broken JSON: number overflow"},
        {"<tileset/>", R"(expected a Tiled map, but this is a "tileset")"},
        {R"({"type":"world"})", R"(expected a Tiled map, but this is a "world")"},
        {tmx("", "orientation='isometric'"), R"("isometric", but only orthogonal)"},
        {"<map/>", "tilewidth is missing"},
        {R"({"tilewidth":0})", R"(tilewidth is "0", but must be a whole number from 1)"},
        {R"({"tilewidth":[1]})", R"(tilewidth is "array", which is not a number)"},
        {R"({"identifier":"Level_0","pxWid":256,"layerInstances":[]})", "This is not a Tiled map"},
        {R"({"ogmoVersion":"3.4.0","layers":[{"name":"a"}]})", "This is not a Tiled map"},
        {R"({"type":"map"})", "tilewidth is missing"},
        {R"({"tilewidth":null})", "tilewidth is null, which is not a number"},
        {json_object(R"("x":null)"), R"(layer "walls": object "7": x is null)"},
        {json_object(R"("rotation":null)"), R"(layer "walls": object "7": rotation is null)"},
        {json_object(R"("polygon":[{"x":null,"y":0}])"), R"(layer "walls": object "7": the point)"},
        {json_layer(R"("offsety":null)"), R"(layer "walls": offsety is null)"},
        {json_layer(R"("data":[1,null])"), R"(layer "walls": "null" is not a tile number)"},
        {xml_layer("",
                   "AQAAAAEAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAUA\xC3\xA9"
                   "A="),
         R"(layer "walls": its data is not valid base64)"},
        {R"({"type":"map","layers":3})", R"("layers" must be a list)"},
        {tmj(R"({"name":"a","type":"mesh"})"), R"(layer "a": its type is "mesh")"},
        {json_layer(R"("data":[1,-1])"), R"(layer "walls": "-1" is not a tile number)"},
        {tmx(tiles("a\xC3\xA9&#10;", "1,,1")), R"(layer "aé\u000a": "" is not a tile number)"},
        {tmx(tiles("a", "4294967296")), R"("4294967296" is not a tile number)"},
        {tmx("<layer><data encoding='hex'/></layer>"), R"(the encoding "hex" is not supported)"},
        {xml_layer("lzma", "AAAA"), R"(layer "walls": the compression "lzma" is not supported)"},
        {xml_layer("", "AA*A"), "not valid base64"},
        {xml_layer("zlib", "AAAA", "width='99999' height='99999'"), "16777216 cells in one layer"},
        {tmx("<layer><data><chunk x='-4' y='0' width='1' height='1'/></data></layer>"),
         "chunk at -4,0: holds 0 tiles"},
        {tmx(tiles("a", "", "offsetx='nan'")), R"(layer "a": offsetx is "nan")"},
        {tmx(tiles("a", "", "offsetx='1e30'")), "cells from the origin"},
        {tmx(tileset("", "name='s' objectalignment='up'")), R"(tileset "s": objectalignment)"},
        {tmx("<tileset name='s'/>"), R"(tileset "s": firstgid is missing)"},
        {wall("<object id='7' x='1e30' width='1'/>"), R"(object "7": a point is more than)"},
        {wall("<object width='1e99' height='1'><ellipse/></object>"), "larger than any world"},
        {wall("<object template='t.tx'/>"), "template maps/t.tx: no such file"},
        {wall("<object><polygon points='0,0 5'/></object>"), R"(the point "5" is not two)"},
        {wall("<object><polygon points='" + repeated("0,0 ", 4097) + "'/></object>"),
         "4096 points"},
        {tmx(repeated("<group>", 9999) + repeated("</group>", 9999)), "32 groups inside"},
        {tmj(repeated(R"({"type":"group","layers":[)", 9999) + repeated("]}", 9999)), "32 groups"},
        {tmx(repeated("<group/>", 4097)), "4096 layers"},
        {'{' + std::string(8U << 20U, '['), "8388608 elements"},
        {tmx(tileset("", "tileheight='90000000'") + tiles("walls", "1,0,0,0,0,0,0,0")),
         "runs of solid cells"},
    };
    for (const auto& [text, cause] : cases) {
        const std::string message = refusal(text);
        EXPECT_TRUE(mentions(message, cause)) << cause;
        EXPECT_TRUE(message.starts_with("maps/a.tmx: ")) << message;
        EXPECT_FALSE(mentions(message, "\n"));
    }
    EXPECT_TRUE(mentions(refusal(tmx(""), {.tile_size = 0}), "world.tile_size"));
}

}  // namespace
}  // namespace ambit::maps
