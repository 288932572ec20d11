ambit_test(inspector
    SOURCES map_report_test.cpp questions_test.cpp shot_test.cpp trace_test.cpp verify_test.cpp
        why_test.cpp
    LIBRARIES ambit::inspector)
target_sources(inspector_test PRIVATE page_server_test.cpp)
target_link_libraries(inspector_test PRIVATE nlohmann_json::nlohmann_json)
