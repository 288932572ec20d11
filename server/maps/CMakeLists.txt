ambit_library(maps
    SOURCES assets.cpp heights.cpp layers.cpp load_map.cpp map.cpp map_builder.cpp map_files.cpp
        map_properties.cpp solid_cells.cpp tileset.cpp format/document.cpp format/json_document.cpp
        format/tile_data.cpp objects/describe.cpp objects/details.cpp objects/object.cpp
        objects/property_reader.cpp
    PUBLIC ambit::spatial
    PRIVATE ambit::proto ambit::text nlohmann_json::nlohmann_json pugixml::pugixml ZLIB::ZLIB
        PkgConfig::zstd)
