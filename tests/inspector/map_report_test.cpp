#include "server/inspector/map/map_report.hpp"

#include "tests/support/temp_folder.hpp"

#include <gtest/gtest.h>

#include <sstream>

namespace ambit::inspector {
namespace {

class MapReport : public testing::Test {
protected:
    std::string report(MapQuestion question) {
        question.file = file;
        report_map(question, out, warnings);
        return out.str();
    }

    test::TempFolder folder;
    std::filesystem::path file = folder.write("a.tmx", R"(
        <map width="8" height="2" tilewidth="10" tileheight="10"><tileset firstgid="1"/>
        <layer name="walls"><data encoding="csv">0,0,0,0,1,1,0,0,0,0,0,0,0,0,0,0</data></layer>
        <objectgroup name="things"><object type="wall" x="70" y="10" height="10"/>
        <object type="spawn" x="5" y="5"/></objectgroup><objectgroup name="empty"/></map>)");
    std::ostringstream out;
    std::ostringstream warnings;
};

TEST_F(MapReport, AnswersEachQuestionInOrder) {
    EXPECT_EQ(report({.at = {"4.5,0.5", " -1, 0.5"},
                      .rays = {"0,0.5,8,0.5", "0,1.5,6.5,1.5", "5,0.5,5,0.5", "1,1,1,1"}}),
              R"({"bounds":[0,0,8,2],"solid_tiles":2,"shapes":1,"spawns":1,"at":[true,false],)"
              R"("rays":[{"blocked":true,"distance":4},{"blocked":false,"distance":6.5},)"
              R"({"blocked":true,"distance":0},{"blocked":false,"distance":0}]})"
              "\n");
    EXPECT_EQ(warnings.str(), "");
}

TEST_F(MapReport, WarningsStayOutOfTheJson) {
    EXPECT_EQ(report({.options = {{"empty"}, 0.5F}}),
              R"({"bounds":[0,0,4,1],"solid_tiles":0,"shapes":0,"spawns":1,"at":[],"rays":[]})"
              "\n");
    EXPECT_NE(warnings.str().find("the map has no walls"), std::string::npos);
}

TEST_F(MapReport, ListsAndDrawsObjects) {
    file = folder.write("b.tmx", R"(<map width="8" height="2" tilewidth="10" tileheight="10">
        <properties><property name="sky" type="color" value="#0000ff"/></properties>
        <objectgroup name="things"><object id="3" name="&lt;&quot;" type="chest" width="10"
        height="20"><properties><property name="loot" type="list"><item type="float" value="0.5"/>
        <item type="class"/></property></properties></object></objectgroup></map>)");
    EXPECT_EQ(report({.svg = folder.path() / "b.svg", .objects = true}),
              R"({"bounds":[0,0,8,2],"solid_tiles":0,"shapes":0,"spawns":0,"at":[],"rays":[],)"
              R"("project":null,"properties":{"sky":"#ff0000ff"},"objects":[{"id":3,"name":"<\"",)"
              R"("class":"chest","layer":"things","shape":"rectangle","centre":[0.5,1],)"
              R"("size":[1,2],"angle":0,"text":"","visible":true,"is_wall":false,)"
              R"("properties":{"loot":[0.5,{}]}}]})"
              "\n");
    const std::string svg = test::read_file(folder.path() / "b.svg");
    EXPECT_NE(svg.find("<title>3 chest &#60;"), std::string::npos);
    EXPECT_NE(svg.find(R"(<polygon class="object" points="0,0 1,0 1,2 0,2"/>)"), std::string::npos);
}

TEST_F(MapReport, ReportsAndDrawsHeights) {
    file = folder.write("b.tmx", R"(<map width="8" height="2" tilewidth="10" tileheight="10">
        <objectgroup name="walls"><object x="20" width="20" height="20"><properties>
        <property name="base" value="2"/><property name="top" value="2.5"/></properties></object>
        </objectgroup></map>)");
    EXPECT_EQ(report({.at = {"3,1", "3,1,2.2"},
                      .rays = {"0,1,8,1", "3,1,9,3,1,0"},
                      .svg = folder.path() / "b.svg"}),
              R"({"bounds":[0,0,8,2],"solid_tiles":0,"shapes":1,"spawns":0,)"
              R"("heights":{"walls":1,"lowest":2,"highest":2.5},"at":[false,true],)"
              R"("rays":[{"blocked":false,"distance":8},{"blocked":true,"distance":6.5}]})"
              "\n");
    EXPECT_NE(test::read_file(folder.path() / "b.svg").find("<title>from 2 m up to 2.5 m</title>"),
              std::string::npos);
}

TEST_F(MapReport, ABadQuestionPrintsNothing) {
    for (const char* point : {"", "1", "1,", "1,2,", "1,2,3,4", "a,b", "nan,0", "1e30,0", "1;2"}) {
        EXPECT_THROW(report({.at = {point}}), std::invalid_argument) << point;
    }
    for (const char* ray : {"1,2", "1,2,3,4,5", "-16000000,0,16000000,0"}) {
        EXPECT_THROW(report({.rays = {ray}}), std::invalid_argument) << ray;
    }
    EXPECT_THROW(report({.svg = folder.path() / "absent/a.svg"}), std::invalid_argument);
    EXPECT_THROW(report({.svg = file}), std::invalid_argument);
    EXPECT_EQ(out.str(), "");
}

TEST_F(MapReport, ThePictureShowsWhatWasReadAndAsked) {
    report({.at = {"1,1"}, .rays = {"0,0.5,8,0.5"}, .svg = folder.path() / "a.svg"});
    const std::string svg = test::read_file(folder.path() / "a.svg");
    for (const char* part :
         {R"(<polygon class="cells" points="4,0 )", R"(<polyline class="line" points="7,1 7,2"/>)",
          R"(<circle class="spawn" cx="0.5" cy="0.5")", R"(<circle class="clear" cx="1" cy="1")",
          R"(<polyline class="blocked" points="0,0.5 4,0.5"/>)", "</svg>"}) {
        EXPECT_NE(svg.find(part), std::string::npos) << part;
    }
}

}  // namespace
}  // namespace ambit::inspector
