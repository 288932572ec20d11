#include "server/maps/objects/describe.hpp"

#include "server/text/text.hpp"

#include <algorithm>

namespace ambit::maps {
namespace {

void describe_shape(const Assets::Instance& instance, const Layer& layer, const MapBuilder& builder,
                    PropertyReader& reader, MapObject& out) {
    Object body = instance.body();
    out.shape = instance.tile ? MapShape::tile : body.shape;
    if (body.shape == MapShape::text) {
        body.shape = MapShape::rectangle;
    }
    const Transform frame = instance.frame(layer.offset);
    const Outline outline = outline_of(body, frame, builder.metres_per_pixel());
    reader.count_bytes(outline.points.size() * sizeof(Vec2));
    out.outline = builder.to_wall(outline).points;
    if (out.outline.size() < 2) {
        out.outline.clear();
    }

    const double degrees = instance.object.degrees;
    out.angle = static_cast<float>(std::remainder(degrees, 360) * std::numbers::pi / 180);
    if (outline.points.empty()) {
        out.centre = builder.to_metres(frame(body.position));
        return;
    }
    const auto [min, max] = extent_of(outline, Transform::turn(-degrees));
    out.centre = builder.to_metres(Transform::turn(degrees)((min + max) * 0.5));
    const Point size = (max - min) * builder.metres_per_pixel();
    out.size = {static_cast<float>(size.x), static_cast<float>(size.y)};
}

}  // namespace

MapObject describe_object(Assets::Instance instance, const Layer& layer, const std::string& file,
                          const MapBuilder& builder, PropertyReader& reader) {
    Details& details = instance.details;
    MapObject object{.id = instance.id,
                     .name = std::move(details.name),
                     .class_name = std::move(details.class_name),
                     .layer = layer.path,
                     .text = std::move(details.text),
                     .visible = details.visible && layer.visible};
    describe_shape(instance, layer, builder, reader, object);

    object.properties = MapProperties(file + ": object " + std::to_string(object.id) +
                                      (object.name.empty() ? "" : " " + text::cited(object.name)));
    // Tiled does not hand a layer's properties down, so they yield to all that it shows.
    reader.overlay(layer.properties, object.properties);
    reader.overlay(reader.defaults_of(object.class_name), object.properties);
    if (instance.tile) {
        reader.overlay(instance.tile->tile().properties, object.properties);
    }
    reader.overlay(details.properties, object.properties);
    reader.count_bytes(sizeof(object) + object.name.size() + object.class_name.size() +
                       object.layer.size() + object.text.size() + object.properties.owner().size());
    return object;
}

}  // namespace ambit::maps
