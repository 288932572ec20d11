find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

set(AMBIT_REAL_DATA "${PROJECT_BINARY_DIR}/real-data" CACHE PATH
    "Holds other people's traces/ and maps/; the tests that read them are skipped without it")

# ambit_test(name SOURCES ... LIBRARIES ...) declares the program name_test, labelled name.
function(ambit_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name}_test ${arg_SOURCES})
    ambit_configure(${name}_test)
    # Tests are many and run briefly, so they cost more to optimise than it saves.
    target_compile_options(${name}_test PRIVATE ${ambit_light_optimisation})
    target_compile_definitions(${name}_test PRIVATE
        AMBIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" AMBIT_REAL_DATA="${AMBIT_REAL_DATA}")
    target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
    gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${name})
endfunction()

if(AMBIT_PORT_TESTS)
    foreach(folder spatial journal c ports)
        add_subdirectory(${folder})
    endforeach()
    return()
endif()

# A script runs the same under a sanitizer, so once is enough.
if(NOT AMBIT_SANITIZE)
    add_test(NAME Layers.EachKindOfFaultIsFound
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/checks/layers_test.sh)
endif()

foreach(folder support spatial rules proto text settings maps world replication journal inspector
        core local net arena client games bots simulation cluster e2e c bindings ports bench fuzz)
    add_subdirectory(${folder})
endforeach()

# `./dev package` builds this against an installation. Here it only gets a command for clang-tidy.
add_subdirectory(package/raider EXCLUDE_FROM_ALL)
ambit_configure(raider)
