#include "server/maps/solid_cells.hpp"
#include "tests/maps/map_fixture.hpp"

#include <random>
#include <set>

namespace ambit::maps {
namespace {

constexpr const char* first_cell = "1,0,0,0,0,0,0,0";

// A tileset whose first tile has these collision shapes.
std::string shaped(const std::string& shapes, const std::string& more = "",
                   const std::string& children = "") {
    return tileset(children + "<tile id='0'>" + objects("", shapes) + "</tile>", more);
}

Boxes wall_object(const std::string& object, const std::string& set = tileset()) {
    return extents(parse(tmx(set + objects("walls", object))));
}

TEST(Convention, ALayerIsAWallByItsNameItsPropertyOrItsGroup) {
    for (const char* name : {"collision", "Collisions", "WALL", "walls "}) {
        EXPECT_EQ(parse(tmx(tiles(name, first_cell, "visible='0'"))).solid_tiles, 1U) << name;
    }
    const std::string rocks = tiles("wallpaper", first_cell);
    EXPECT_EQ(parse(tmx(rocks)).solid_tiles, 0U);
    EXPECT_EQ(parse(tmx("<group name='Walls'><group>" + rocks + "</group></group>")).solid_tiles,
              1U);
    EXPECT_EQ(parse(tmx("<group>" + collides() + rocks + "</group>")).solid_tiles, 1U);
    EXPECT_EQ(parse(tmx("<group>" + collides("false") + rocks + "</group>")).solid_tiles, 0U);
}

TEST(Convention, AnObjectIsAWallByItsClassItsPropertyOrItsTile) {
    const std::string set =
        tileset("<tile id='0' type='wall'/><tile id='1'>" + collides() + "</tile>");
    const auto shapes = [&](const std::string& attributes, const std::string& body = "") {
        const std::string object = "<object width='5' height='5' " + attributes + ">" + body;
        return parse(tmx(set + objects("things", object + "</object>"))).shapes;
    };
    EXPECT_EQ(shapes("type='wall'"), 1U);
    EXPECT_EQ(shapes("class='Wall'"), 1U);
    EXPECT_EQ(shapes("", collides()), 1U);
    EXPECT_EQ(shapes("gid='1'"), 1U);
    EXPECT_EQ(shapes("gid='2'"), 1U);
    EXPECT_EQ(shapes("name='wall'"), 0U);
    EXPECT_EQ(shapes("gid='1' type='door'"), 0U);
    EXPECT_EQ(shapes("gid='2'", collides("false")), 0U);
}

TEST(Convention, WallLayersReplaceIt) {
    const std::string text =
        tmx(tileset("<tile id='0'>" + collides() + "</tile>") + tiles("walls", first_cell) +
            "<group name='hill'>" + tiles("Rocks", "0,2,0,0,0,0,0,0") + "</group>" +
            objects("things", "<object type='wall' width='5' height='5'/><object type='spawn'/>"));
    for (const char* name : {"Rocks", "rocks", "hill", "hill/Rocks"}) {
        const Map map = parse(text, {.wall_layers = {name}});
        EXPECT_EQ(extents(map), (Boxes{{{1, 0}, {2, 1}}})) << name;
        EXPECT_EQ(map.spawns.size(), 1U);
    }
    EXPECT_EQ(refusal(text, {.wall_layers = {"Rocks", "rock"}}),
              R"(maps/a.tmx: world.wall_layers names "rock", but the map has no such layer; )"
              R"(its layers are "walls", "hill", "hill/Rocks", "things")");
}

TEST(Convention, WhatIsLeftOutIsSaid) {
    const Map bare = parse(tmx(tileset() + tiles("ground", first_cell) + objects("things", "")));
    ASSERT_EQ(bare.warnings.size(), 1U);
    EXPECT_TRUE(mentions(bare.warnings[0], R"(no walls; its layers are "ground", "things")"));

    const Map odd = parse(tmx(tileset("", "tilecount='4'") + tiles("wall", "4,5,6,0,0,0,0,0") +
                              objects("walls",
                                      "<object id='3'><point/></object><object id='4'/>"
                                      "<object type='spawn' x='-1'/>")));
    ASSERT_EQ(odd.warnings.size(), 3U);
    EXPECT_TRUE(mentions(odd.warnings[0], "the first is tile 5"));
    EXPECT_TRUE(mentions(odd.warnings[1], R"(cannot be a wall; the first is object "3")"));
    EXPECT_TRUE(mentions(odd.warnings[2], "spawn points outside the map: 1"));
    EXPECT_EQ(odd.solid_tiles, 3U);
}

TEST(Spawns, TypeAndClassBothCountAndAreNeverWalls) {
    const Map map = parse(tmj(R"({"type":"objectgroup","name":"walls","offsetx":10,"objects":[
        {"type":"spawn","x":5,"y":15,"point":true},
        {"class":"spawn","x":10,"y":0,"width":20,"height":10}]})"));
    EXPECT_EQ(map.spawns, (std::vector<Vec2>{{1.5, 1.5}, {3, 0.5}}));
    EXPECT_TRUE(map.walls.empty());
}

TEST(Tiles, AllFourFlagBitsAreIgnoredInATilesNumber) {
    const Map map = parse(tmx(tileset("<tile id='4'>" + collides() + "</tile>") +
                              tiles("ground", "2147483653,268435461,4,6,0,0,0,0") +
                              tiles("walls", "0,0,0,0,2147483648,0,0,0")));
    EXPECT_EQ(extents(map), (Boxes{{{0, 0}, {2, 1}}}));
}

TEST(Tiles, LayersMergeAndOffsetsAddUp) {
    const Map map = parse(tmx(tiles("walls", "1,1,0,0,0,0,0,0") + "<group offsetx='15'>" +
                              tiles("walls", "1,1,0,0,0,0,0,0", "offsetx='-5'") +
                              tiles("walls", first_cell, "offsety='10'") + "</group>"));
    EXPECT_EQ(extents(map), (Boxes{{{1.5, 1}, {2.5, 2}}, {{0, 0}, {3, 1}}}));
    EXPECT_EQ(map.solid_tiles, 4U);
}

TEST(Tiles, TheTileSizeIsACellsWidthAndPixelsStaySquare) {
    const Map map = parse("<map width='4' height='2' tilewidth='32' tileheight='16'>" +
                              tiles("walls", first_cell) + "</map>",
                          {.tile_size = 3});
    EXPECT_EQ(map.bounds, (Box{{0, 0}, {12, 3}}));
    EXPECT_EQ(extents(map), (Boxes{{{0, 0}, {3, 1.5}}}));
}

TEST(Tiles, ALargeTileFillsTheCellsThatItWhollyCovers) {
    const auto filled = [](const std::string& size) {
        return extents(parse(tmx(tileset("", size) + tiles("walls", "0,0,0,0,1,0,0,0"))));
    };
    EXPECT_EQ(filled("tilewidth='20' tileheight='20'"), (Boxes{{{0, 0}, {2, 2}}}));
    for (const char* size : {"tileheight='15'", "tilewidth='5' tileheight='5'",
                             "tilewidth='20' tileheight='20' tilerendersize='grid'"}) {
        EXPECT_EQ(filled(size), (Boxes{{{0, 1}, {1, 2}}})) << size;
    }
}

TEST(CollisionShapes, FollowEveryFlipOfTheirTile) {
    const std::string set = shaped("<object width='5' height='2.5'/>");
    // By the three flags: horizontal 4, vertical 2, diagonal 1.
    const Boxes expected{{{0, 0}, {0.5, 0.25}}, {{0, 0}, {0.25, 0.5}}, {{0, 0.75}, {0.5, 1}},
                         {{0, 0.5}, {0.25, 1}}, {{0.5, 0}, {1, 0.25}}, {{0.75, 0}, {1, 0.5}},
                         {{0.5, 0.75}, {1, 1}}, {{0.75, 0.5}, {1, 1}}};
    for (unsigned flags = 0; flags < 8; ++flags) {
        const std::string cells = std::to_string(flags << 29U | 1U) + ",0,0,0,0,0,0,0";
        const Map map = parse(tmx(set + tiles("walls", cells)));
        EXPECT_EQ(extents(map), Boxes{expected[flags]}) << flags;
        EXPECT_EQ(map.solid_tiles, 0U);
    }
}

TEST(CollisionShapes, StandOnTheCellsBottomLeftAndMoveWithTheTileOffset) {
    const std::string set = shaped("<object width='5' height='20'/>",
                                   "tilewidth='10' tileheight='20'", "<tileoffset x='5' y='-10'/>");
    EXPECT_EQ(extents(parse(tmx(set + tiles("trees", "1,0,0,0,0,0,0,536870913")))),
              (Boxes{{{0.5, -2}, {1, 0}}, {{3.5, 0}, {5.5, 0.5}}}));
}

TEST(CollisionShapes, ThoseThatCoverACellAreSolidCells) {
    for (const char* shape : {"<object width='10' height='10'/>",
                              "<object x='10' width='10' height='10' rotation='90'/>",
                              "<object><polygon points='0,0 0,10 10,10 10,0'/></object>"}) {
        const Map map = parse(tmx(shaped(shape) + tiles("ground", "1,1,1,0,0,0,0,0")));
        EXPECT_EQ(extents(map), (Boxes{{{0, 0}, {3, 1}}})) << shape;
        EXPECT_EQ(map.shapes, 0U);
    }
    const Map wider =
        parse(tmx(shaped("<object width='15' height='10'/>") + tiles("a", first_cell)));
    EXPECT_EQ(extents(wider), (Boxes{{{0, 0}, {1, 1}}, {{0, 0}, {1.5, 1}}}));
}

TEST(Objects, TurnAboutTheirPositionAndTilesStandOnIt) {
    EXPECT_EQ(wall_object("<object x='100' y='50' width='40' height='10' rotation='90'/>"),
              (Boxes{{{9, 5}, {10, 9}}}));
    EXPECT_EQ(wall_object("<object gid='1' x='64' y='96' width='32' height='32'/>"),
              (Boxes{{{6.4F, 6.4F}, {9.6F, 9.6F}}}));
    EXPECT_EQ(wall_object("<object gid='1' width='40' height='10' rotation='90'/>"),
              (Boxes{{{0, 0}, {1, 4}}}));
    const Box slanted = wall_object("<object width='20' rotation='30'/>").at(0);
    EXPECT_FLOAT_EQ(slanted.max.x, std::sqrt(3.0F));
    EXPECT_FLOAT_EQ(slanted.max.y, 1);
}

TEST(Objects, ATileObjectIsAlignedScaledAndFlipped) {
    const std::string object = "<object gid='2147483649' width='40' height='20'/>";
    EXPECT_EQ(wall_object(object, tileset("", "objectalignment='center'")),
              (Boxes{{{-2, -1}, {2, 1}}}));
    EXPECT_EQ(wall_object(object, tileset("", "objectalignment='topright'")),
              (Boxes{{{-4, 0}, {0, 2}}}));
    EXPECT_EQ(wall_object(object, tileset("", "fillmode='preserve-aspect-fit'")),
              (Boxes{{{1, -2}, {3, 0}}}));
    EXPECT_EQ(wall_object(object, shaped("<object width='5' height='5'/>")),
              (Boxes{{{2, -2}, {4, -1}}}));
    EXPECT_EQ(wall_object("<object gid='1'/>",
                          tileset("<tile id='0'><image width='30' height='20'/></tile>")),
              (Boxes{{{0, -2}, {3, 0}}}));
}

TEST(Objects, PolygonsAreSolidAndLinesAreNot) {
    const Map map = parse(tmj(R"({"type":"objectgroup","name":"walls","objects":[
        {"x":10,"y":0,"polygon":[{"x":0,"y":0},{"x":10,"y":0},{"x":0,"y":5},{"x":0,"y":0}]},
        {"x":10,"y":0,"polyline":[{"x":0,"y":0},{"x":10,"y":0},{"x":0,"y":5}]},
        {"x":0,"y":0,"width":0,"height":20}]})"));
    const std::vector<Vec2> corners{{1, 0}, {2, 0}, {1, 0.5}};
    EXPECT_EQ(map.walls,
              (std::vector<Wall>{{corners, true}, {corners, false}, {{{0, 0}, {0, 2}}, false}}));
}

TEST(Objects, EllipsesAndCapsulesAreRound) {
    const Map map = parse(tmx(objects("walls", R"(
        <object x="10" width="80" height="20"><ellipse/></object>
        <object x="10" width="80" height="20"><capsule/></object>)")));
    ASSERT_EQ(map.walls.size(), 2U);
    for (const Vec2 point : map.walls[0].points) {
        EXPECT_NEAR(std::hypot((point.x - 5) / 4, point.y - 1), 1, 0.011);
    }
    for (const Vec2 point : map.walls[1].points) {
        EXPECT_NEAR(distance(point, {std::clamp(point.x, 2.0F, 8.0F), 1}), 1, 0.011);
    }
    for (const Box& box : extents(map)) {
        EXPECT_LT(distance(box.min, {1, 0}) + distance(box.max, {9, 2}), 0.05);
    }
}

TEST(Templates, AnInstanceOverridesWhatItStates) {
    const Files files{
        {"t/crate.tx",
         "<template><object width='20' height='10'>" + collides() + "</object></template>"},
        {"t/tree.tj", R"({"type":"template","tileset":{"firstgid":5,"source":"s/trees.tsj"},
                          "object":{"gid":6,"width":10,"height":10}})"},
        {"t/s/trees.tsj", R"({"tiles":[{"id":1,"imagewidth":20,"imageheight":20,
                              "objectgroup":{"objects":[{"width":10,"height":20}]}}]})"}};
    const std::string instances =
        "<object template='../t/crate.tx' x='10'/>"
        "<object template='../t/crate.tx' width='30' rotation='90'/>"
        "<object template='../t/tree.tj' y='10'/>"
        "<object template='../t/tree.tj' gid='1'/>"
        "<object template='../t/crate.tx'>" +
        collides("false") + "</object>";
    EXPECT_EQ(extents(parse(tmx(tileset() + objects("things", instances)), {}, files)),
              (Boxes{{{1, 0}, {3, 1}}, {{-1, 0}, {0, 3}}, {{0, 0}, {0.5, 1}}}));
}

TEST(Merging, WallsThatCrossEachStayWhole) {
    SolidCells cells;
    const std::vector<CellBox> walls{{0, 1, 0, 21}, {0, 20, 0, 1}, {0, 20, 10, 12}, {9, 11, 0, 21}};
    for (const CellBox& wall : walls) {
        cells.add(wall);
    }
    EXPECT_EQ(cells.merge().boxes, walls);
}

TEST(Merging, BoxesCoverExactlyTheSolidCells) {
    using Cells = std::set<std::pair<int, int>>;
    const auto insert = [](Cells& cells, const CellBox& box) {
        for (int y = box.top; y < box.bottom; ++y) {
            for (int x = box.left; x < box.right; ++x) {
                cells.emplace(x, y);
            }
        }
    };
    std::mt19937 random(6);
    const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
    for (int boxes = 0; boxes < 150; ++boxes) {
        SolidCells cells;
        Cells added;
        for (int count = 0; count < boxes; ++count) {
            const int x = below(30) - 15;
            const int y = below(30) - 15;
            const CellBox box{x, x + 1 + below(4), y, y + 1 + below(6)};
            cells.add(box);
            insert(added, box);
        }
        const SolidCells::Merged merged = cells.merge();
        Cells covered;
        for (const CellBox& box : merged.boxes) {
            insert(covered, box);
        }
        ASSERT_EQ(covered, added);
        ASSERT_EQ(merged.cells, added.size());
    }
}

TEST(Merging, NeighboursShareTheirEdgeAtAnyTileSize) {
    const Boxes boxes = extents(
        parse(tmx(tiles("walls", "1,1,1,0,0,0,1,1", "offsety='1234.5'")), {.tile_size = 0.7F}));
    ASSERT_EQ(boxes.size(), 2U);
    EXPECT_EQ(boxes[0].max.y, boxes[1].min.y);
}

}  // namespace
}  // namespace ambit::maps
