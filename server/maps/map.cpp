#include <ambit/maps/map.hpp>

#include "server/maps/heights.hpp"
#include "server/text/text.hpp"

#include <algorithm>
#include <stdexcept>

namespace ambit {
namespace {

const MapObject& found_in(const Map& map, const MapObject* object, const std::string& wanted) {
    if (object == nullptr) {
        throw std::invalid_argument("the map " + text::cited(map.name) + " has no object " +
                                    wanted);
    }
    return *object;
}

}  // namespace

Wall MapObject::wall(SpaceId space) const {
    const auto label = [&] {
        return properties.owner().empty() ? "object " + text::cited(name) : properties.owner();
    };
    return text::within(label, [&] {
        if (outline.size() < 2) {
            throw std::invalid_argument("a point or an object of no size cannot be a wall");
        }
        const bool solid = shape != MapShape::polyline && outline.size() > 2;
        return (has_height ? maps::Heights::of(properties) : maps::Heights())
            .applied_to({outline, solid, space});
    });
}

std::vector<const MapObject*> Map::objects_of(std::string_view class_name) const {
    const std::string wanted = text::lower_case(class_name);
    std::vector<const MapObject*> found;
    for (const MapObject& candidate : objects) {
        if (text::lower_case(candidate.class_name) == wanted) {
            found.push_back(&candidate);
        }
    }
    return found;
}

const MapObject* Map::find_object(MapObjectId id) const {
    const auto found = std::ranges::find(objects, id, &MapObject::id);
    return id == 0 || found == objects.end() ? nullptr : &*found;
}

const MapObject* Map::find_object(std::string_view object_name) const {
    const auto found = std::ranges::find(objects, object_name, &MapObject::name);
    return object_name.empty() || found == objects.end() ? nullptr : &*found;
}

const MapObject& Map::object(MapObjectId id) const {
    return found_in(*this, find_object(id), "with the id " + std::to_string(id));
}

const MapObject& Map::object(std::string_view object_name) const {
    return found_in(*this, find_object(object_name), "called " + text::cited(object_name));
}

}  // namespace ambit
