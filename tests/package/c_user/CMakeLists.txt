# A project with no C++ compiler, and none of the packages that Ambit was built with.
cmake_minimum_required(VERSION 3.25)
project(c_user LANGUAGES C)
find_package(ambit 1.0 REQUIRED COMPONENTS c)
add_executable(accept ../../bindings/accept.c)
target_link_libraries(accept PRIVATE ambit::c)
