#include "server/maps/objects/details.hpp"

#include "server/maps/format/document.hpp"

namespace ambit::maps {

Details read_details(pugi::xml_node node, const std::filesystem::path& folder, const Details& base,
                     PropertyReader& reader) {
    const pugi::xml_node text = node.child("text");
    Details details{
        .name = node.attribute("name").as_string(base.name.c_str()),
        .class_name = std::string(class_of(node).empty() ? base.class_name : class_of(node)),
        .text = text.empty() ? base.text : text.child_value(),
        .visible = is_visible(node, base.visible)};
    reader.overlay(base.properties, details.properties);
    reader.read(node, folder, details.properties);
    return details;
}

}  // namespace ambit::maps
