ambit_library(maps
    SOURCES assets.cpp document.cpp json_document.cpp layers.cpp map.cpp map_builder.cpp object.cpp
        solid_cells.cpp tile_data.cpp tileset.cpp
    PUBLIC ambit::spatial
    PRIVATE ambit::proto ambit::text nlohmann_json::nlohmann_json pugixml::pugixml ZLIB::ZLIB
        PkgConfig::zstd)
