# The native half of the Godot addon. It needs only Ambit's C package, and the header that
# `godot --headless --dump-gdextension-interface` writes. docs/godot.md has the commands.
cmake_minimum_required(VERSION 3.25)
project(ambit_godot LANGUAGES CXX)

set(AMBIT_PACKAGE "" CACHE PATH "Ambit's C package for the target system")
set(GODOT_INTERFACE "" CACHE PATH "The folder that holds gdextension_interface.h")
option(AMBIT_WARNINGS_AS_ERRORS "Fail on a warning" OFF)

if(NOT EXISTS "${AMBIT_PACKAGE}/include/ambit/ambit.h")
    message(FATAL_ERROR "AMBIT_PACKAGE must name a folder that holds include/ambit/ambit.h")
endif()
if(NOT EXISTS "${GODOT_INTERFACE}/gdextension_interface.h")
    message(FATAL_ERROR "GODOT_INTERFACE must name a folder that holds gdextension_interface.h")
endif()
find_library(ambit_library ambit PATHS "${AMBIT_PACKAGE}/lib"
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)

add_library(godot_ambit MODULE
    src/godot/bind.cpp
    src/godot/interface.cpp
    src/godot/options.cpp
    src/godot/variant.cpp
    src/client_events.cpp
    src/connection.cpp
    src/entry.cpp
    src/history.cpp
    src/interest.cpp
    src/journal.cpp
    src/walls.cpp)
target_compile_features(godot_ambit PRIVATE cxx_std_20)
target_include_directories(godot_ambit PRIVATE src)
target_include_directories(godot_ambit SYSTEM PRIVATE
    "${AMBIT_PACKAGE}/include" "${GODOT_INTERFACE}")
target_link_libraries(godot_ambit PRIVATE "${ambit_library}")
set_target_properties(godot_ambit PROPERTIES
    CXX_EXTENSIONS OFF
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    COMPILE_WARNING_AS_ERROR ${AMBIT_WARNINGS_AS_ERRORS}
    INSTALL_RPATH "$ORIGIN")

if(MSVC)
    target_compile_options(godot_ambit PRIVATE /permissive- /utf-8 /EHsc /W4)
else()
    target_compile_options(godot_ambit PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
        -Wno-sign-conversion -Wno-missing-field-initializers)
endif()

# A player's Windows may have no C++ runtime.
if(WIN32)
    set_target_properties(godot_ambit PROPERTIES PREFIX "" MSVC_RUNTIME_LIBRARY MultiThreaded)
    target_link_options(godot_ambit PRIVATE $<$<BOOL:${MINGW}>:-static>)
endif()

install(TARGETS godot_ambit LIBRARY DESTINATION .)
install(DIRECTORY "${AMBIT_PACKAGE}/$<IF:$<BOOL:${WIN32}>,bin,lib>/" DESTINATION .
    FILES_MATCHING PATTERN "*.so" PATTERN "*.so.*" PATTERN "*.dll" PATTERN pkgconfig EXCLUDE)
