cmake_minimum_required(VERSION 3.25)
project(ambit VERSION 1.0.0 LANGUAGES CXX
    DESCRIPTION "Spatial interest library and authoritative game server")

option(AMBIT_SPATIAL_ONLY "Build ambit::spatial alone, which needs only Highway" OFF)
option(AMBIT_BUILD_TESTS "Build the tests, benchmarks and examples" ${PROJECT_IS_TOP_LEVEL})
option(AMBIT_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
set(AMBIT_SANITIZE "" CACHE STRING "What to pass to -fsanitize")

include(cmake/targets.cmake)
include(cmake/embed.cmake)
include(cmake/dependencies.cmake)

# Each folder uses only those before it. cmake/check_layers.sh holds the includes to this order.
foreach(folder proto server/spatial server/rules server/settings server/maps server/world
        server/replication server/journal server/inspector server/core server/net server/arena
        server/app client_sim/client client_sim/net client_sim/bots client_sim/app)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()

if(AMBIT_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
