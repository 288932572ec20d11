#include "tests/maps/map_fixture.hpp"

namespace ambit::maps {
namespace {

using Spans = std::vector<std::pair<float, float>>;

constexpr float no_end = std::numeric_limits<float>::infinity();

std::string height(const std::string& name, const std::string& value,
                   const std::string& type = "float") {
    return "<properties><property name='" + name + "' type='" + type + "' value='" + value +
           "'/></properties>";
}

std::string square(const std::string& body = "", const std::string& more = "") {
    return "<object id='7' width='5' height='5' " + more + ">" + body + "</object>";
}

const MapOptions with_height{.has_height = true};

Spans spans(const Map& map) {
    Spans found;
    for (const Wall& wall : map.walls) {
        found.emplace_back(wall.base, wall.top);
    }
    return found;
}

TEST(MapHeights, TheNearestPropertyWins) {
    const std::string layer = objects(
        "a", height("top", "3", "int") + square() + square(height("top", " 4.5", "string")) +
                 square(height("base", "", "string")) + square("", "class='crate'"));
    const Files files{{"p", R"({"propertyTypes":[{"type":"class","name":"crate","members":[
                                {"name":"top","type":"float","value":1.5}]}]})"}};
    const Map map = parse(tmx("<group name='walls'>" + height("base", "1") + layer + "</group>"),
                          {.tile_size = 2, .project = "p", .has_height = true}, files);
    EXPECT_EQ(spans(map), (Spans{{1, 3}, {1, 4.5F}, {-no_end, 3}, {1, 1.5F}}));
    for (std::size_t at = 0; at < map.walls.size(); ++at) {
        EXPECT_EQ(map.objects[at].wall(), map.walls[at]);
    }
}

TEST(MapHeights, CellsMergeOnlyWithThoseOfEqualHeights) {
    const std::string set = tileset("<tile id='1'>" + height("top", "1") + "</tile><tile id='2'>" +
                                    height("top", "2") + "</tile>");
    const Map map = parse(tmx(set + "<group name='walls'>" + height("top", "2") +
                              tiles("a", "2,2,1,3,0,0,0,0") + "</group>"),
                          with_height);
    EXPECT_EQ(extents(map), (Boxes{{{0, 0}, {2, 1}}, {{2, 0}, {4, 1}}}));
    EXPECT_EQ(spans(map), (Spans{{-no_end, 1}, {-no_end, 2}}));
}

TEST(MapHeights, ACollisionShapeComesBeforeItsTileAndItsObject) {
    const std::string set =
        tileset("<tile id='0'>" + height("top", "1") + "<objectgroup>" + square() +
                square(height("top", "2")) + "</objectgroup></tile>");
    const Map map = parse(tmx(set + tiles("a", "1,0,0,0,0,0,0,0") +
                              objects("b", square(height("top", "3"), "gid='1'"))),
                          with_height);
    EXPECT_EQ(spans(map), (Spans{{-no_end, 1}, {-no_end, 2}, {-no_end, 3}, {-no_end, 2}}));
}

TEST(MapHeights, AFlatMapMayUseTheNamesForSomethingElse) {
    const Map map = parse(tmx(objects(
        "walls", square(height("top", "true", "bool")) + square(height("base", "1", "int")))));
    EXPECT_EQ(map.objects[1].wall(), map.walls[1]);
    EXPECT_TRUE(mentions(map.warnings.at(0), "are ignored"));
    EXPECT_EQ(spans(map), (Spans{{-no_end, no_end}, {-no_end, no_end}}));
}

TEST(MapHeights, AnErrorNamesThePlaceAndTheCause) {
    const auto of_object = [](const std::string& body) {
        return refusal(tmx(objects("walls", height("base", "2") + square(body))), with_height);
    };
    EXPECT_TRUE(
        mentions(of_object(height("top", "2")),
                 R"(layer "walls": object "7": a wall's base, 2 m, must be below its top)"));
    EXPECT_TRUE(
        mentions(of_object(height("top", "2,5")), R"("top" is "2,5", but must be a height)"));
    EXPECT_TRUE(mentions(of_object(height("top", "1e30")), "within 16,777,216"));
    EXPECT_TRUE(mentions(refusal(tmx(tileset("<tile id='0'>" + height("top", "3 m") + "</tile>") +
                                     tiles("walls", "1,0,0,0,0,0,0,0")),
                                 with_height),
                         R"(layer "walls": tile 1: the property "top")"));

    const Map map =
        parse(tmx(objects("doors", square(height("top", "true", "bool")))), with_height);
    EXPECT_TRUE(
        mentions(error_of([&] { return map.objects[0].wall(); }), "object 7: the property"));
}

}  // namespace
}  // namespace ambit::maps
