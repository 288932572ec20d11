# A scripted player for the installed capture-the-flag example.
cmake_minimum_required(VERSION 3.25)
project(raider LANGUAGES CXX)

if(NOT TARGET ambit::client_net)
    find_package(ambit 1.0 REQUIRED COMPONENTS client_net)
endif()
add_executable(raider raider.cpp)
target_include_directories(raider PRIVATE ../../..)
target_link_libraries(raider PRIVATE ambit::client_net)
