# These need nothing of the system, so `./dev ports` runs them on Windows and ARM too.
ambit_test(c
    SOURCES boundary_test.cpp history_test.cpp interest_test.cpp quadtree_test.cpp walls_test.cpp
    LIBRARIES ambit::c ambit::spatial Threads::Threads)

if(CMAKE_CROSSCOMPILING)
    return()
endif()

# Lists each function that returns a status, so that none can be left out of the search for nulls.
get_target_property(headers ambit_c HEADER_SET)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(functions "")
foreach(header IN LISTS headers)
    file(READ ${header} text)
    string(REGEX MATCHALL "AMBIT_API ambit_status [a-z0-9_]+" found "${text}")
    list(TRANSFORM found REPLACE ".* (.+)" "TRY(\\1)")
    list(APPEND functions ${found})
endforeach()
list(JOIN functions "\n" functions)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/tests/c/functions.inc CONTENT "${functions}\n")

ambit_program(parlour_server SOURCES parlour_server.cpp LIBRARIES ambit::server)
ambit_test(c_programs
    SOURCES client_test.cpp journal_test.cpp nulls_test.cpp
    LIBRARIES ambit::c test_support nlohmann_json::nlohmann_json)
add_dependencies(c_programs_test ambit-inspect ambit-server parlour_server)
