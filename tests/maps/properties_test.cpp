#include "tests/maps/map_fixture.hpp"
#include "tests/support/temp_folder.hpp"

namespace ambit::maps {
namespace {

std::string properties(const std::string& body) {
    return "<properties>" + body + "</properties>";
}

/// A string property with each letter as its name.
std::string letters(std::string_view names, const std::string& value) {
    std::string body;
    for (const char name : names) {
        body += std::string("<property name='") + name + "' value='" + value + "'/>";
    }
    return properties(body);
}

Map with_project(const std::string& text, const std::string& classes, Files files = {}) {
    files["game.tiled-project"] = R"({"propertyTypes":[)" + classes + "]}";
    return parse(text, {.project = "game.tiled-project"}, files);
}

TEST(MapProperties, EveryTypeIsReadFromBothFormats) {
    const Map xml = parse(tmx(properties(R"(
        <property name="motto">One
two</property><property name="script" type="file" value="../ai/orc.lua"/>
        <property name="dark" type="bool" value="true"/><property name="hp" type="int" value="-7"/>
        <property name="speed" type="float" value="0.1"/>
        <property name="tint" type="color" value="#80ff0001"/>
        <property name="unset" type="color" value=""/>
        <property name="exit" type="object" value="12"/>
        <property name="mood" propertytype="Mood" value="calm"/>
        <property name="loot" type="class" propertytype="Loot"><properties>
          <property name="gold" type="int" value="5"/><property name="key" type="object" value="3"/>
        </properties></property>
        <property name="waves" type="list"><item type="int" value="4"/><item type="class">
          <properties><property name="boss" type="bool" value="true"/></properties></item>
        </property>)")));
    const Map json = parse(R"({"width":4,"height":2,"tilewidth":10,"tileheight":10,"properties":[
        {"name":"motto","type":"string","value":"One\ntwo"},
        {"name":"script","type":"file","value":"../ai/orc.lua"},
        {"name":"dark","type":"bool","value":true}, {"name":"hp","type":"int","value":-7},
        {"name":"speed","type":"float","value":0.1},
        {"name":"tint","type":"color","value":"#80ff0001"},
        {"name":"unset","type":"color","value":""}, {"name":"exit","type":"object","value":12},
        {"name":"mood","type":"string","propertytype":"Mood","value":"calm"},
        {"name":"loot","type":"class","propertytype":"Loot","value":{"gold":5,"key":3}},
        {"name":"waves","type":"list","value":[{"type":"int","value":4},
                                               {"type":"class","value":{"boss":true}}]}]})");
    for (const Map& map : {xml, json}) {
        const MapProperties& all = map.properties;
        EXPECT_EQ(all.text("motto"), "One\ntwo");
        EXPECT_EQ(all.text("script"), "ai/orc.lua");
        EXPECT_TRUE(all.flag("dark"));
        EXPECT_EQ(all.integer("hp"), -7);
        EXPECT_EQ(all.number("speed"), 0.1);
        EXPECT_EQ(all.colour("tint"), 0x80ff0001);
        EXPECT_EQ(all.colour("unset"), 0U);
        EXPECT_EQ(all.object("exit"), 12U);
        EXPECT_EQ(all.find("mood")->custom_type, "Mood");
        EXPECT_EQ(all.members("loot").integer("gold"), 5);
        EXPECT_EQ(all.members("loot").object("key"), 3U);
        ASSERT_EQ(all.list("waves").size(), 2U);
        EXPECT_EQ(all.list("waves")[0].number, 4);
        EXPECT_TRUE(all.list("waves")[1].members.flag("boss"));
        EXPECT_EQ(error_of([&] { return all.list("waves")[1].members.text("boss"); }),
                  R"(maps/a.tmx: in "waves": item 1: the property "boss" is a bool, but must be )"
                  "a string");
    }
}

TEST(MapProperties, AFallbackStandsInForAMissingOneButNotAWrongOne) {
    MapProperties all("chest");
    EXPECT_EQ(error_of([&] { return all.flag("open"); }),
              R"(chest: the property "open" is missing; there are none)");
    all.set_number("gold", 1);
    all.set_number("gold", 2);
    all.set_number("Weight", 2.5);
    EXPECT_EQ(all.integer("gold", 9), 2);
    EXPECT_EQ(all.number("weight", 9), 9);
    EXPECT_EQ(all.text("name", "box"), "box");
    EXPECT_EQ(error_of([&] { return all.number("weight"); }),
              R"(chest: the property "weight" is missing; there are "Weight", "gold")");
    EXPECT_EQ(error_of([&] { return all.integer("Weight", 1); }),
              R"(chest: the property "Weight" is a float, but must be an int)");
}

TEST(MapProperties, AValueThatDoesNotFitItsTypeIsAStringWithAWarning) {
    for (const std::string type : {"int", "float", "bool", "color", "object"}) {
        const std::string property = "<property name='hp' type='" + type + "' value='1,5'/>";
        const Map map = parse(
            tmx(objects("a", "<object id='2' name='orc'>" + properties(property) + "</object>")));
        EXPECT_TRUE(mentions(map.warnings.at(0), R"(the first is "hp", which is "1,5")"));
        EXPECT_EQ(error_of([&] { return map.objects[0].properties.number("hp", 1); }),
                  R"(maps/a.tmx: object 2 "orc": the property "hp" is a string, but must be a )"
                  "float");
    }
}

TEST(MapProperties, TheNearestSourceWins) {
    std::string members;
    for (const char name : std::string_view("abcd")) {
        members += std::string(members.empty() ? "" : ",") + R"({"name":")" + name +
                   R"(","value":"class"})";
    }
    const Map map = with_project(
        tmx(tileset("<tile id='0' type='Orc'>" + letters("abc", "tile") + "</tile>") + "<group>" +
            letters("abcdef", "group") + "<objectgroup>" + letters("abcde", "layer") +
            "<object gid='1' template='t.tx'>" + letters("a", "own") +
            "</object></objectgroup></group>"),
        R"({"name":"Orc","type":"class","members":[)" + members + "]}",
        {{"maps/t.tx", "<template><object>" + letters("ab", "template") + "</object></template>"}});
    std::string sources;
    for (const MapProperty& property : map.objects.at(0).properties.all()) {
        sources += property.text + ' ';
    }
    EXPECT_EQ(sources, "own template tile class layer group ");
}

TEST(MapProjects, GiveMembersTheirDefaultsAndTheirTypes) {
    const Map map = with_project(
        R"({"width":4,"height":2,"tilewidth":10,"tileheight":10,"class":"Level","properties":[
        {"name":"chest","type":"class","propertytype":"Chest","value":{"loot":{"glow":"#00ff00"}}}]})",
        R"({"name":"Mood","type":"enum","values":["calm"]},
        {"name":"Level","type":"class","members":[{"name":"song","type":"file","value":"a.ogg"}]},
        {"name":"Chest","type":"class","members":[{"name":"locked","type":"bool","value":true},
            {"name":"loot","type":"class","propertyType":"Loot","value":{"gold":9}}]},
        {"name":"Loot","type":"class","members":[{"name":"gems","type":"int","value":2},
            {"name":"gold","type":"int","value":1},{"name":"glow","type":"color","value":""}]})");
    EXPECT_EQ(map.properties.text("song"), "a.ogg");
    const MapProperties& chest = map.properties.members("chest");
    EXPECT_TRUE(chest.flag("locked"));
    EXPECT_EQ(chest.members("loot").colour("glow"), 0xff00ff00);
    EXPECT_EQ(chest.members("loot").integer("gems"), 2);
    EXPECT_EQ(chest.members("loot").integer("gold"), 9);
}

TEST(MapProjects, AClassCanMakeTilesObjectsAndLayersCollide) {
    const Map map = with_project(
        tmx(tileset("<tile id='0' type='Rock'/><tile id='1' type='Rock'>" + collides("false") +
                    "</tile>") +
            tiles("ground", "1,0,2,0,0,0,0,0") + tiles("hill", "0,0,0,0,0,0,0,3", "class='Rock'") +
            objects("things", "<object type='Rock' width='5'/><object type='Rock' width='5'>" +
                                  collides("false") + "</object>")),
        R"({"name":"Rock","members":[{"name":"collides","type":"bool","value":true}]})");
    EXPECT_EQ(extents(map), (Boxes{{{0, 0}, {1, 1}}, {{3, 1}, {4, 2}}, {{0, 0}, {0.5F, 0}}}));
}

TEST(MapProjects, TheNearestIsFoundUnlessOneIsNamed) {
    const test::TempFolder folder;
    std::filesystem::create_directories(folder.path() / "maps/caves");
    const auto project = [&](const std::string& name) {
        return folder.write(name + ".tiled-project",
                            R"({"propertyTypes":[{"name":"L","members":[{"name":"from","value":")" +
                                name + R"("}]}]})");
    };
    const auto file = folder.write("maps/caves/a.tmx", tmx("", "class='L'"));
    const auto far = project("far");
    EXPECT_EQ(load_map(file).project, far);
    project("maps/near");
    project("maps/._near");
    EXPECT_EQ(load_map(file).properties.text("from"), "maps/near");
    project("maps/rival");
    EXPECT_TRUE(mentions(error_of([&] { return load_map(file); }), "could be its project"));
    EXPECT_EQ(load_map(file, {.project = far}).properties.text("from"), "far");
    EXPECT_TRUE(mentions(error_of([&] { return load_map(file, {.project = file}); }),
                         "expected a Tiled project"));
}

TEST(MapProperties, LoopsAndExcessMeetALimit) {
    const std::string too_deep = "more than 32 classes and lists inside one another";
    EXPECT_TRUE(mentions(
        error_of([] {
            return with_project(
                tmx("", "class='A'"),
                R"({"name":"A","members":[{"name":"a","type":"class","propertyType":"A"}]})");
        }),
        too_deep));
    EXPECT_TRUE(mentions(refusal(R"({"tilewidth":1,"properties":{"a":)" + std::string(9999, '[') +
                                 std::string(9999, ']') + "}}"),
                         too_deep));

    std::string many;
    std::string instances;
    for (int count = 0; count < 1025; ++count) {
        many += "<property name='" + std::to_string(count) + "'/>";
        instances += "<object template='t.tx'/>";
    }
    EXPECT_TRUE(mentions(refusal(tmx(properties(many))), "more than 1024 properties of one thing"));
    const std::string large = letters("a", std::string(1U << 20U, 'x'));
    EXPECT_TRUE(
        mentions(refusal(tmx(objects("a", instances)), {},
                         {{"maps/t.tx", "<template><object>" + large + "</object></template>"}}),
                 "bytes of objects and their properties"));
}

}  // namespace
}  // namespace ambit::maps
