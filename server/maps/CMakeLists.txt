ambit_library(maps
    SOURCES assets.cpp document.cpp json_document.cpp layers.cpp load_map.cpp map.cpp
        map_builder.cpp map_properties.cpp object.cpp solid_cells.cpp tile_data.cpp tileset.cpp
    PUBLIC ambit::spatial
    PRIVATE ambit::proto ambit::text nlohmann_json::nlohmann_json pugixml::pugixml ZLIB::ZLIB
        PkgConfig::zstd)
