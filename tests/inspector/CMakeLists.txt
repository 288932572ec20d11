ambit_test(inspector
    SOURCES map_report_test.cpp program_test.cpp questions_test.cpp shot_test.cpp trace_test.cpp
        verify_test.cpp why_test.cpp
    LIBRARIES ambit::inspector)
target_sources(inspector_test PRIVATE
    aged_test.cpp heights_test.cpp nodes_test.cpp page_server_test.cpp page_ticket_test.cpp)
target_link_libraries(inspector_test PRIVATE nlohmann_json::nlohmann_json)

add_dependencies(inspector_test ambit-inspect)
target_compile_definitions(inspector_test PRIVATE AMBIT_PROGRAMS="$<TARGET_FILE_DIR:ambit-inspect>")

ambit_program(write_ticket_run SOURCES write_ticket_run.cpp LIBRARIES ambit::journal ambit::text)
