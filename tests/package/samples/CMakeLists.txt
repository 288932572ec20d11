# Builds each file in the folder PROGRAMS against an installed Ambit.
cmake_minimum_required(VERSION 3.25)
project(ambit_samples LANGUAGES CXX)

find_package(ambit 1.0 REQUIRED)
file(GLOB sources ${PROGRAMS}/*.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_compile_options(${name} PRIVATE -Wall -Wextra -Wno-missing-field-initializers -Werror)
    target_link_libraries(${name} PRIVATE ambit::journal ambit::server ambit::client_net ambit::sim)
endforeach()
