// A Tiled map, in XML or JSON, with its project and the tilesets and templates that it names.

#include "tests/fuzz/script.hpp"
#include "tests/fuzz/target.hpp"

#include <ambit/maps/map.hpp>

namespace ambit::fuzz {
namespace map_script {

enum class Action : std::uint8_t {
    map,
    /// The next of the files named "0", "1" and so on.
    file,
    /// The name of a layer for `world.wall_layers`.
    wall_layer,
    /// The name of the project's file.
    project,
    count,
};

bool run(std::string_view input) {
    std::string text;
    std::vector<std::string> files;
    MapOptions options;
    for (const auto& [action, data] : read_script<Action>(input)) {
        if (action == Action::map) {
            text = data;
        } else if (action == Action::project) {
            options.project = data;
        } else {
            (action == Action::file ? files : options.wall_layers).push_back(data);
        }
    }
    const auto read = [&](const std::filesystem::path& file) {
        for (std::size_t number = 0; number < files.size(); ++number) {
            if (file == std::to_string(number)) {
                return files[number];
            }
        }
        throw std::invalid_argument("no such file");
    };
    options.has_height = text.size() % 2 == 0;
    Map map;
    if (!accepts([&] { map = parse_map(text, "map", options, read); })) {
        return false;
    }
    expect(is_valid(map.bounds.min) && is_valid(map.bounds.max) &&
               map.bounds.min.x <= map.bounds.max.x && map.bounds.min.y <= map.bounds.max.y,
           "a map has bounds");
    Walls walls;
    for (const Wall& wall : map.walls) {
        expect(walls.add(walls.size(), wall) == Status::ok, "a server can use each wall");
    }
    for (const Vec2 spawn : map.spawns) {
        expect(is_valid(spawn), "a spawn point is a place");
    }
    for (const MapObject& object : map.objects) {
        expect(is_valid(object.centre) && std::isfinite(object.angle), "an object has a place");
        if (!object.outline.empty() && object.outline.size() <= Wall::max_points) {
            expect(Walls().add(0, object.wall()) == Status::ok, "an outline can be a door");
        }
    }
    return walls.size() != 0;
}

constexpr const char* xml_tileset = R"(<tileset tilewidth="10" tileheight="10" tilecount="3"
objectalignment="center"><tileoffset x="1" y="2"/><tile id="0"><properties><property
name="collides" type="bool" value="true"/></properties></tile><tile id="1"><image width="20"
height="20"/><objectgroup><object x="1" y="1" width="4" height="5"/></objectgroup></tile></tileset>)";

constexpr const char* xml_template = R"(<template><tileset firstgid="1" source="0"/>
<object gid="2" width="10" height="10" type="wall"/></template>)";

constexpr const char* xml_map = R"(<map orientation="orthogonal" infinite="1" tilewidth="10"
tileheight="10"><tileset firstgid="1" source="0"/><group name="all" offsetx="3" offsety="4">
<layer name="ground"><data encoding="csv"><chunk x="-2" y="1" width="2" height="2">1,2,0,536870914
</chunk></data></layer><objectgroup name="walls"><object template="1" x="5" y="6" rotation="30"/>
<object x="1" y="2" width="30" height="10"><ellipse/></object><object width="30" height="10">
<capsule/></object><object><polygon points="0,0 10,0 5,8"/></object><object><polyline
points="0,0 9,9"/></object><object type="spawn" x="7" y="8"><point/></object></objectgroup></group>
</map>)";

constexpr const char* json_tileset = R"({"tilewidth":10,"tileheight":10,"tilecount":3,"tiles":[
{"id":0,"properties":[{"name":"collides","type":"bool","value":true}]},
{"id":1,"objectgroup":{"objects":[{"x":1,"y":1,"width":4,"height":5}]}}]})";

constexpr const char* json_template =
    R"({"tileset":{"firstgid":1,"source":"0"},"object":{"gid":2,"width":10,"height":10}})";

constexpr const char* json_map = R"({"infinite":true,"tilewidth":10,"tileheight":10,"tilesets":[
{"firstgid":1,"source":"0"},{"firstgid":9,"tileproperties":{"0":{"collides":true}}}],"layers":[
{"type":"group","name":"all","offsetx":3,"layers":[{"type":"tilelayer","name":"ground","chunks":[
{"x":-2,"y":1,"width":2,"height":2,"data":[1,2,9,1073741826]}]},{"type":"objectgroup",
"name":"walls","objects":[{"template":"1","x":5,"y":6},{"ellipse":true,"width":30,"height":10},
{"polygon":[{"x":0,"y":0},{"x":9,"y":0},{"x":5,"y":8}]},{"type":"spawn","point":true}]}]}]})";

constexpr const char* json_project = R"({"propertyTypes":[{"name":"Rock","members":[
{"name":"collides","type":"bool","value":true},{"name":"ore","type":"class","propertyType":"Ore",
"value":{"tint":"#ff0000"}}]},{"name":"Ore","members":[{"name":"tint","type":"color","value":""},
{"name":"veins","type":"list","value":[{"type":"float","value":0.5}]}]}]})";

constexpr const char* xml_properties = R"(<map width="4" height="2" tilewidth="10" tileheight="10"
class="Ore"><objectgroup><object id="1" name="a" type="Rock" width="5" height="5"><properties>
<property name="ore" type="class" propertytype="Ore"><properties><property name="veins" type="list">
<item type="object" value="1"/><item type="file" value="a/b"/></property></properties></property>
</properties></object><object width="9" height="9"><text>Hi</text></object></objectgroup></map>)";

/// A map of 4 × 2 cells.
std::string with_data(const std::string& data) {
    return write_script<Action>(
        {{Action::map, R"(<map width="4" height="2" tilewidth="10" tileheight="10">)"
                       R"(<tileset firstgid="1"/><layer name="walls"><data )" +
                           data + "</data></layer></map>"}});
}

std::string packed(const std::string& compression, const std::string& base64) {
    return with_data("encoding='base64' compression='" + compression + "'>" + base64);
}

std::vector<std::string> seeds() {
    return {
        write_script<Action>({{Action::map, source_file("config/maps/arena.tmj")}}),
        write_script<Action>({{Action::map, source_file("config/maps/town.tmx")}}),
        write_script<Action>(
            {{Action::map, xml_map}, {Action::file, xml_tileset}, {Action::file, xml_template}}),
        write_script<Action>(
            {{Action::map, json_map}, {Action::file, json_tileset}, {Action::file, json_template}}),
        write_script<Action>({{Action::map, xml_map},
                              {Action::file, json_tileset},
                              {Action::file, json_template},
                              {Action::wall_layer, "ground"}}),
        write_script<Action>(
            {{Action::map, xml_properties}, {Action::file, json_project}, {Action::project, "0"}}),
        with_data("><tile gid='1'/><tile/><tile/><tile/><tile/><tile/><tile/><tile/>"),
        packed("", "AQAAAAEAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAUAAIA="),
        packed("zlib", "eJxjZGBgYGTADlgZGBoAAPAAiA=="),
        packed("gzip", "H4sIAAAAAAACA2NkYGBgZMAOWBkYGgAI3gMzIAAAAA=="),
        packed("zstd", "KLUv/SAghQAAUAEAAAABAAUAAIABAAooAg==")};
}

}  // namespace map_script

const Target map_target{"map", map_script::run, map_script::seeds};

}  // namespace ambit::fuzz
