ambit_library(inspector
    SOURCES answers/answers_json.cpp answers/answers_text.cpp inquiry.cpp map/map_objects_json.cpp
        map/map_report.cpp map/map_svg.cpp nodes/node_questions.cpp nodes/node_runs.cpp
        nodes/stays.cpp page/page_cursor.cpp page/page_focus.cpp page/page_game.cpp
        page/page_glide.cpp page/page_nodes.cpp page/page_query.cpp page/page_search.cpp
        page/page_server.cpp page/page_shots.cpp page/page_timeline.cpp page/page_unseen.cpp
        page/page_world.cpp questions/blocking_wall.cpp questions/identity.cpp
        questions/log_search.cpp questions/miss.cpp questions/recorded_model.cpp questions/set.cpp
        questions/shot.cpp questions/stats.cpp questions/subject.cpp questions/tail.cpp
        questions/why.cpp questions/why_nodes.cpp trace/csv_reader.cpp trace/trace.cpp
        trace/trace_columns.cpp trace/trace_csv.cpp trace/trace_header.cpp
        trace/trace_labels.cpp unseen/ghost_watch.cpp unseen/unseen.cpp unseen/unseen_watch.cpp
        verify/cross_check.cpp verify/verify.cpp verify/verify_log.cpp verify/verify_nodes.cpp
    PUBLIC ambit::journal ambit::maps
    PRIVATE ambit::reference ambit::text ambit::url fmt::fmt libcsv::libcsv
        nlohmann_json::nlohmann_json)

file(GLOB_RECURSE page_files CONFIGURE_DEPENDS
    page/web/*.html page/web/*.css page/web/*.js page/web/*.svg)
ambit_embed(ambit_inspector HEADER server/inspector/page_files.hpp
    NAME ambit::inspector::page::files BASE page/web FILES ${page_files})
