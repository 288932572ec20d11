#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ambit {

/// Tiled's id of an object, which is unique within its map. 0 means no object.
using MapObjectId = std::uint32_t;

struct MapProperty;

/// The custom properties of a map or an object, or the members of one such property.
///
/// Names must match exactly. A lookup throws std::invalid_argument, naming the owner, the property
/// and the cause, if the property is of another type, or if it is missing and has no fallback.
class MapProperties {
public:
    MapProperties() = default;
    /// `owner` starts each error message, as in `island.tmx: object 12`.
    explicit MapProperties(std::string owner);

    /// Adds a property, or replaces the one of the same name.
    void set(MapProperty property);
    void set_flag(std::string name, bool value);
    void set_integer(std::string name, std::int64_t value);
    void set_number(std::string name, double value);
    void set_text(std::string name, std::string value);
    void set_object(std::string name, MapObjectId value);

    [[nodiscard]] const std::string& owner() const { return owner_; }
    /// Sorted by name.
    [[nodiscard]] std::span<const MapProperty> all() const;
    /// Null if there is none.
    [[nodiscard]] const MapProperty* find(std::string_view name) const;
    [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }

    [[nodiscard]] bool flag(std::string_view name) const;
    [[nodiscard]] bool flag(std::string_view name, bool fallback) const;
    /// An int, or a float that is a whole number.
    [[nodiscard]] std::int64_t integer(std::string_view name) const;
    [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t fallback) const;
    /// A float or an int.
    [[nodiscard]] double number(std::string_view name) const;
    [[nodiscard]] double number(std::string_view name, double fallback) const;
    /// A string or a file.
    [[nodiscard]] std::string text(std::string_view name) const;
    [[nodiscard]] std::string text(std::string_view name, std::string_view fallback) const;
    /// As 0xAARRGGBB. A colour that is not set is 0.
    [[nodiscard]] std::uint32_t colour(std::string_view name) const;
    [[nodiscard]] std::uint32_t colour(std::string_view name, std::uint32_t fallback) const;
    /// An id for `Map::object` or `Map::find_object`. A reference that is not set is 0. An int
    /// is taken too, since JSON stores a class's member as one.
    [[nodiscard]] MapObjectId object(std::string_view name) const;
    [[nodiscard]] MapObjectId object(std::string_view name, MapObjectId fallback) const;
    /// The members of a property whose type is a class.
    [[nodiscard]] const MapProperties& members(std::string_view name) const;
    [[nodiscard]] std::span<const MapProperty> list(std::string_view name) const;

private:
    std::string owner_;
    std::vector<MapProperty> sorted_;
};

/// One custom property. Its type says which field holds the value. An enum is a text or an integer,
/// as Tiled stores it.
struct MapProperty {
    enum class Type : std::uint8_t {
        text,
        file,
        flag,
        integer,
        number,
        colour,
        object,
        members,
        list
    };

    std::string name;
    Type type = Type::text;
    /// The name of its class or enum, if it has one.
    std::string custom_type;
    /// Of a text or a file. A file's path is joined to the folder of the file that names it.
    std::string text;
    /// Of a flag (0 or 1), an integer, a number, a colour or an object.
    double number = 0;
    MapProperties members;
    /// Of a list. They have no names.
    std::vector<MapProperty> items;
};

}  // namespace ambit
