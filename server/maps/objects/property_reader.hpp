#pragma once

#include <ambit/maps/map_properties.hpp>

#include <pugixml.hpp>

#include <filesystem>
#include <map>
#include <optional>

namespace ambit::maps {

/// Reads the custom properties of one map, and knows the defaults of its project's classes.
///
/// Inheritance lets a small file ask for many copies of something large, so each copy is counted
/// against `limits::object_bytes`.
class PropertyReader {
public:
    /// Takes the classes of a project. `project` must outlive every later call.
    void use_project(pugi::xml_node project, const std::filesystem::path& folder);

    /// Puts the node's own properties over those in `onto`. `folder` holds the node's file.
    void read(pugi::xml_node node, const std::filesystem::path& folder, MapProperties& onto);
    /// Puts a copy of each of `from` over those in `onto`.
    void overlay(const MapProperties& from, MapProperties& onto);
    /// Empty for a class that the project lacks.
    [[nodiscard]] const MapProperties& defaults_of(std::string_view class_name);

    /// Counts memory that an object takes besides its properties.
    void count_bytes(std::size_t bytes);

    /// About the first value that did not fit its type, if there was one.
    [[nodiscard]] const std::optional<std::string>& warning() const { return warning_; }

private:
    struct Class {
        pugi::xml_node node;
        std::optional<MapProperties> defaults;
    };

    MapProperty read_one(pugi::xml_node node, const std::filesystem::path& folder,
                         const MapProperty* declared);
    void read_value(pugi::xml_node node, const std::filesystem::path& folder, MapProperty& out);
    MapProperty copy_of(const MapProperty& property, const std::string& owner);

    std::map<std::string, Class, std::less<>> classes_;
    std::filesystem::path project_folder_;
    MapProperties none_;
    std::size_t bytes_ = 0;
    std::size_t depth_ = 0;
    std::optional<std::string> warning_;
};

/// Whether the `collides` property, in any letter case, is true; empty if there is none.
[[nodiscard]] std::optional<bool> collides_in(const MapProperties& properties);

}  // namespace ambit::maps
