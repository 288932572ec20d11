#pragma once

#include <pugixml.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

// Tiled's two formats mean the same, so JSON is restated as the XML that Tiled would have written,
// and one reader serves both. Failures throw std::invalid_argument.

namespace ambit::maps {

/// A map, tileset, template or project in either format, which is told from the content.
class Document {
public:
    /// `kind` is the root that the file must have: "map", "tileset", "template" or "project".
    Document(std::string_view bytes, std::string_view kind);

    [[nodiscard]] pugi::xml_node root() const { return xml_.document_element(); }

private:
    pugi::xml_document xml_;
};

/// XML has no null, so a JSON member that is null becomes a child of this name, whose "name" is the
/// member's. It reads as absent, except where a number is wanted: a script writes null for NaN.
inline constexpr const char* null_member = "null";

/// JSON does not say what type a class's member has. The restated member has the type that its
/// value suggests, and this attribute.
inline constexpr const char* guessed_type = "guessed";

/// Fills an empty document. A file that does not state its type is taken to be of `kind`.
void restate_json(std::string_view text, std::string_view kind, pugi::xml_document& out);

/// An attribute's value. Without a fallback, it must be there.
[[nodiscard]] double number(pugi::xml_node node, const char* name,
                            std::optional<double> fallback = {});
[[nodiscard]] std::int64_t whole(pugi::xml_node node, const char* name, std::int64_t least,
                                 std::int64_t most, std::optional<std::int64_t> fallback = {});

[[nodiscard]] bool is_true(std::string_view value);

[[nodiscard]] bool is_visible(pugi::xml_node node, bool fallback);

/// The class of an object or a tile: `class` in Tiled 1.9, `type` before and after.
[[nodiscard]] std::string_view class_of(pugi::xml_node node);

}  // namespace ambit::maps
