cmake_minimum_required(VERSION 3.25)
project(ambit VERSION 1.0.0 LANGUAGES CXX
    DESCRIPTION "Spatial interest library and authoritative game server")

option(AMBIT_SPATIAL_ONLY "Build ambit::spatial alone, which needs only Highway" OFF)
option(AMBIT_BUILD_TESTS "Build the tests, benchmarks and examples" ${PROJECT_IS_TOP_LEVEL})
option(AMBIT_INSTALL "Add the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(AMBIT_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
set(AMBIT_SANITIZE "" CACHE STRING "What to pass to -fsanitize")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()

include(cmake/targets.cmake)
include(cmake/embed.cmake)
include(cmake/dependencies.cmake)

find_package(hwy CONFIG REQUIRED)
if(NOT AMBIT_SPATIAL_ONLY)
    ambit_find_build_dependencies(missing)
    if(missing AND PROJECT_IS_TOP_LEVEL)
        message(FATAL_ERROR "Ambit needs ${missing}. `./dev build` installs them on Debian, and "
            "-DAMBIT_SPATIAL_ONLY=ON builds the interest library without them.")
    elseif(missing)
        message(STATUS "Ambit: building ambit::spatial alone, since the rest needs ${missing}")
        set(AMBIT_SPATIAL_ONLY ON)
    endif()
endif()

# Each folder uses only those before it. cmake/check_layers.sh holds the includes to this order.
set(folders proto server/spatial server/rules server/settings server/maps server/world
    server/replication server/journal server/inspector server/core server/net server/arena
    server/app client_sim/client client_sim/net client_sim/bots client_sim/app)
if(AMBIT_SPATIAL_ONLY)
    set(folders server/spatial)
endif()
foreach(folder IN LISTS folders)
    if(PROJECT_IS_TOP_LEVEL OR AMBIT_INSTALL)
        add_subdirectory(${folder})
    else()
        # Another project builds only what it links.
        add_subdirectory(${folder} EXCLUDE_FROM_ALL)
    endif()
endforeach()
get_property(libraries GLOBAL PROPERTY AMBIT_LIBRARIES)

if(AMBIT_BUILD_TESTS)
    # The examples are declared as any project would, and held to our warnings from here.
    add_subdirectory(examples)
    get_property(examples DIRECTORY examples PROPERTY BUILDSYSTEM_TARGETS)
    foreach(example IN LISTS examples)
        ambit_configure(${example})
    endforeach()
    if(NOT AMBIT_SPATIAL_ONLY)
        enable_testing()
        add_subdirectory(tests)
    endif()
endif()

if(AMBIT_INSTALL)
    include(cmake/install.cmake)
    ambit_install(${libraries})
    if(PROJECT_IS_TOP_LEVEL)
        include(cmake/debian_package.cmake)
    endif()
endif()
