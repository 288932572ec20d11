#include "tests/maps/map_fixture.hpp"

#include <numbers>

namespace ambit::maps {
namespace {

using Points = std::vector<Vec2>;

TEST(MapObjects, EachShapeHasACentreASizeAndAnOutline) {
    const Map xml = parse(tmx(tileset() + objects("things", R"(
        <object id="1" x="5" y="15"><point/></object>
        <object id="2" x="10" y="10" width="20" height="10" rotation="90"/>
        <object id="3" x="0" y="0" width="40" height="20"><ellipse/></object>
        <object id="4" x="0" y="0" width="40" height="20"><capsule/></object>
        <object id="5" x="10" y="0"><polygon points="0,0 20,0 0,10"/></object>
        <object id="6" x="10" y="0"><polyline points="0,0 20,0 0,10"/></object>
        <object id="7" x="10" y="20" width="20" height="10" gid="1"/>
        <object id="8" x="0" y="0" width="10" height="10"><text>Keep out</text></object>)")));
    const Map json = parse(tmj(R"({"type":"objectgroup","name":"things","objects":[
        {"id":1,"x":5,"y":15,"point":true},
        {"id":2,"x":10,"y":10,"width":20,"height":10,"rotation":90},
        {"id":3,"width":40,"height":20,"ellipse":true},
        {"id":4,"width":40,"height":20,"capsule":true},
        {"id":5,"x":10,"polygon":[{"x":0,"y":0},{"x":20,"y":0},{"x":0,"y":10}]},
        {"id":6,"x":10,"polyline":[{"x":0,"y":0},{"x":20,"y":0},{"x":0,"y":10}]},
        {"id":7,"x":10,"y":20,"width":20,"height":10,"gid":1},
        {"id":8,"width":10,"height":10,"text":{"text":"Keep out"}}]})"));
    const std::vector<std::tuple<MapShape, Vec2, Vec2>> expected{
        {MapShape::point, {0.5F, 1.5F}, {}},    {MapShape::rectangle, {0.5F, 2}, {2, 1}},
        {MapShape::ellipse, {2, 1}, {4, 2}},    {MapShape::capsule, {2, 1}, {4, 2}},
        {MapShape::polygon, {2, 0.5F}, {2, 1}}, {MapShape::polyline, {2, 0.5F}, {2, 1}},
        {MapShape::tile, {2, 1.5F}, {2, 1}},    {MapShape::text, {0.5F, 0.5F}, {1, 1}}};
    for (const Map& map : {xml, json}) {
        ASSERT_EQ(map.objects.size(), expected.size());
        for (const MapObject& object : map.objects) {
            EXPECT_EQ(std::tuple(object.shape, object.centre, object.size),
                      expected.at(object.id - 1));
        }
        EXPECT_TRUE(map.object(1).outline.empty());
        EXPECT_EQ(map.object(2).outline, (Points{{1, 1}, {1, 3}, {0, 3}, {0, 1}}));
        EXPECT_EQ(map.object(2).angle, std::numbers::pi_v<float> / 2);
        EXPECT_EQ(map.object(5).wall(7), (Wall{{{1, 0}, {3, 0}, {1, 1}}, true, 7}));
        EXPECT_FALSE(map.object(6).wall().solid);
        EXPECT_EQ(map.object(8).text, "Keep out");
        EXPECT_EQ(error_of([&] { return map.object(1).wall(); }),
                  "maps/a.tmx: object 1: a point or an object of no size cannot be a wall");
    }
}

TEST(MapObjects, ADoorIsTheWallThatTheMapWouldHaveMade) {
    for (const std::string shape :
         {R"(<object x="3" y="4" width="20" height="5" rotation="33"/>)",
          R"(<object x="3" y="4" width="20"/>)",
          R"(<object x="3" y="4" width="20" height="7" rotation="-100"><ellipse/></object>)",
          R"(<object x="3" y="4" width="20" height="7" rotation="10" gid="2147483649"/>)"}) {
        const Map map = parse(tmx(tileset() + objects("walls", shape) + objects("doors", shape)));
        ASSERT_EQ(map.walls.size(), 1U);
        EXPECT_TRUE(map.objects[0].is_wall);
        EXPECT_FALSE(map.objects[1].is_wall);
        EXPECT_EQ(map.objects[1].wall(), map.walls[0]) << shape;
    }
}

TEST(MapObjects, TakeWhatTheyLackFromTheirTemplateTileAndGroups) {
    const Files files{{"maps/set.tsx", "<tileset><tile id='0' type='Monster'/></tileset>"},
                      {"maps/t/orc.tx",
                       "<template><tileset firstgid='1' source='../set.tsx'/>"
                       "<object name='orc' gid='1' width='10' height='20'/></template>"}};
    const Map map = parse(
        tmx("<group name='Cave' offsetx='10' offsety='20'>" +
            objects("Foes",
                    "<object id='4' template='t/orc.tx' x='10' y='20'/>"
                    "<object id='5' template='t/orc.tx' name='Gor' type='boss' "
                    "width='30' visible='0'/>") +
            "</group><group visible='0'>" + objects("hidden", "<object id='6'/>") + "</group>"),
        {.tile_size = 2}, files);
    const MapObject& orc = map.object("orc");
    EXPECT_EQ(std::tie(orc.id, orc.class_name, orc.layer), std::tuple(4U, "Monster", "Cave/Foes"));
    EXPECT_EQ(orc.centre, (Vec2{5, 6}));
    EXPECT_TRUE(orc.visible);
    const MapObject& boss = map.object("Gor");
    EXPECT_EQ(boss.class_name, "boss");
    EXPECT_EQ(boss.size, (Vec2{6, 4}));
    EXPECT_FALSE(boss.visible);
    EXPECT_FALSE(map.object(6).visible);
}

TEST(MapObjects, AreFoundByClassNameAndIdInAMapMadeInCode) {
    const Map map{.name = "cave",
                  .objects = {{.id = 3, .name = "exit", .class_name = "Door"},
                              {.class_name = "door"},
                              {.id = 9, .name = "exit", .class_name = "chest"}}};
    EXPECT_EQ(map.objects_of("DOOR"), (std::vector{map.objects.data(), &map.objects[1]}));
    EXPECT_EQ(map.object("exit").id, 3U);
    EXPECT_EQ(map.object(9).class_name, "chest");
    EXPECT_EQ(map.find_object(MapObjectId{}), nullptr);
    EXPECT_EQ(map.find_object(""), nullptr);
    EXPECT_EQ(error_of([&] { return map.object("gate"); }),
              R"(the map "cave" has no object called "gate")");
    EXPECT_EQ(error_of([&] { return map.object(4); }),
              R"(the map "cave" has no object with the id 4)");
}

TEST(MapObjects, AnOutlineTooLongForAWallIsStillRead) {
    std::string points;
    for (int point = 0; point < 5000; ++point) {
        points += std::to_string(point) + ",0 ";
    }
    const std::string route = "<object><polyline points='" + points + "'/></object>";
    EXPECT_EQ(parse(tmx(objects("routes", route))).objects.at(0).outline.size(), 5000U);
}

TEST(MapTiles, APaintedTileOfClassWallIsAWall) {
    const std::string text = tmx(tileset("<tile id='0' type='Wall'/>") +
                                 tiles("ground", "0,1,2,0,0,0,0,0") + objects("other", ""));
    EXPECT_EQ(extents(parse(text)), (Boxes{{{1, 0}, {2, 1}}}));
    EXPECT_TRUE(parse(text, {{"other"}}).walls.empty());
}

TEST(MapTiles, ShapesOfNoSizeAreWarnedOfUnlessAnotherMakesAWall) {
    const auto with = [](const std::string& shapes, const std::string& layer) {
        return parse(
            tmx(tileset("<tile id='0'><objectgroup>" + shapes + "</objectgroup></tile>") + layer));
    };
    for (const std::string& layer :
         {tiles("ground", "1,1,0,0,0,0,0,0"), objects("ground", "<object gid='1'/>")}) {
        for (const std::string empty : {"<object x='3' y='3'/>", "<object><ellipse/></object>",
                                        "<object><polygon points='1,1 1,1'/></object>"}) {
            const Map map = with(empty, layer);
            EXPECT_TRUE(map.walls.empty());
            EXPECT_EQ(map.warnings.at(0),
                      R"(maps/a.tmx: layer "ground": a tile whose collision shapes have no size )"
                      "is not a wall; the first is tile 1");
            EXPECT_TRUE(with("<object width='2' height='2'/>" + empty, layer).warnings.empty());
        }
    }
}

TEST(MapTiles, TiledsOwnTilesetNeedsNoFile) {
    const Map map = parse_map(tmx("<tileset firstgid='1' source=':/automap-tiles.tsx'/>" +
                                  tiles("walls", "3,0,0,0,0,0,0,0")),
                              "maps/rules.v2.tmx");
    EXPECT_EQ(map.name, "rules.v2");
    EXPECT_EQ(map.solid_tiles, 1U);
    EXPECT_TRUE(map.warnings.empty());
    EXPECT_EQ(error_of([] { return parse_map(tmx("<tileset firstgid='1' source='s'/>"), "a"); }),
              "a: tileset s: cannot be read: parse_map was given no reader");
}

}  // namespace
}  // namespace ambit::maps
