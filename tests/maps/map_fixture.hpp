#pragma once

#include <ambit/maps/map.hpp>

#include <gtest/gtest.h>

#include <map>
#include <stdexcept>

namespace ambit {

inline std::ostream& operator<<(std::ostream& out, Vec2 point) {
    return out << point.x << ',' << point.y;
}

inline std::ostream& operator<<(std::ostream& out, const Box& box) {
    return out << box.min << " to " << box.max;
}

}  // namespace ambit

namespace ambit::maps {

using Files = std::map<std::string, std::string>;
using Boxes = std::vector<Box>;

/// A map of 4 × 2 cells of 10 pixels, so that a pixel is a tenth of a metre.
inline std::string tmx(const std::string& body, const std::string& more = "") {
    return "<map " + more + R"( width="4" height="2" tilewidth="10" tileheight="10">)" + body +
           "</map>";
}

inline std::string tmj(const std::string& layers,
                       const std::string& tilesets = R"({"firstgid":1})") {
    return R"({"width":4,"height":2,"tilewidth":10,"tileheight":10,"layers":[)" + layers +
           R"(],"tilesets":[)" + tilesets + "]}";
}

inline std::string tileset(const std::string& body = "", const std::string& more = "") {
    return R"(<tileset firstgid="1" )" + more + ">" + body + "</tileset>";
}

inline std::string tiles(const std::string& name, const std::string& csv,
                         const std::string& more = "") {
    return "<layer name='" + name + "' " + more + "><data encoding='csv'>" + csv +
           "</data></layer>";
}

inline std::string objects(const std::string& name, const std::string& body) {
    return "<objectgroup name='" + name + "'>" + body + "</objectgroup>";
}

inline std::string collides(const std::string& value = "true") {
    return "<properties><property name='collides' type='bool' value='" + value + "'/></properties>";
}

inline Map parse(const std::string& text, const MapOptions& options = {}, const Files& files = {}) {
    return parse_map(text, "maps/a.tmx", options, [&](const std::filesystem::path& file) {
        if (!files.contains(file)) {
            throw std::invalid_argument("no such file");
        }
        return files.at(file);
    });
}

/// The upright box around each wall.
inline Boxes extents(const Map& map) {
    Boxes boxes;
    for (const Wall& wall : map.walls) {
        Box& box = boxes.emplace_back(Box{wall.points.front(), wall.points.front()});
        for (const Vec2 point : wall.points) {
            box = box.joined({point, point});
        }
    }
    return boxes;
}

inline testing::AssertionResult mentions(const std::string& text, const std::string& part) {
    return testing::AssertionResult(text.find(part) != std::string::npos) << text;
}

template <class Work>
std::string error_of(const Work& work) {
    try {
        (void)work();
    } catch (const std::invalid_argument& error) {
        return error.what();
    }
    return "no error";
}

inline std::string refusal(const std::string& text, const MapOptions& options = {},
                           const Files& files = {}) {
    return error_of([&] { return parse(text, options, files); });
}

}  // namespace ambit::maps
