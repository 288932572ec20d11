ambit_library(inspector
    SOURCES answers_json.cpp answers_text.cpp csv_reader.cpp log_search.cpp map_report.cpp
        map_svg.cpp recorded_model.cpp set.cpp shot.cpp stats.cpp subject.cpp tail.cpp trace.cpp
        trace_csv.cpp trace_labels.cpp verify.cpp verify_log.cpp why.cpp
    PUBLIC ambit::journal ambit::maps
    PRIVATE ambit::reference fmt::fmt nlohmann_json::nlohmann_json)

target_sources(ambit_inspector PRIVATE
    page_cursor.cpp page_focus.cpp page_query.cpp page_server.cpp page_timeline.cpp page_world.cpp)
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
file(GLOB page_files CONFIGURE_DEPENDS web/*.html web/*.css web/*.js web/*.svg)
ambit_embed(ambit_inspector HEADER server/inspector/page_files.hpp
    NAME ambit::inspector::page::files BASE web FILES ${page_files})
