ambit_library(maps
    SOURCES assets.cpp document.cpp json_document.cpp layers.cpp map.cpp map_builder.cpp object.cpp
        solid_cells.cpp ../text/text.cpp tile_data.cpp tileset.cpp
    PUBLIC ambit::spatial
    PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml ZLIB::ZLIB PkgConfig::zstd
        PkgConfig::sodium)
