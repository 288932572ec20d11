# A project that takes Ambit from the folder AMBIT_SOURCE or else from an installation, asking for
# COMPONENTS. For each of TARGETS it declares a program that links it.
cmake_minimum_required(VERSION 3.25)
project(uses_ambit LANGUAGES CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(AMBIT_SOURCE)
    add_subdirectory(${AMBIT_SOURCE} ambit)
    if(CMAKE_BUILD_TYPE OR TARGET collisions)
        message(FATAL_ERROR "Ambit chose this project's build type, or added its examples")
    endif()
else()
    find_package(ambit 1.0 REQUIRED ${COMPONENTS})
endif()

file(WRITE ${PROJECT_BINARY_DIR}/uses.cpp "int main() {}\n")
foreach(name IN LISTS TARGETS)
    add_executable(uses_${name} ${PROJECT_BINARY_DIR}/uses.cpp)
    target_link_libraries(uses_${name} PRIVATE ambit::${name})
endforeach()
