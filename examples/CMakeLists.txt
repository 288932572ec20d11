# Builds on its own against an installed Ambit, and as a part of Ambit's build.
cmake_minimum_required(VERSION 3.25)
project(ambit_examples LANGUAGES CXX)

if(NOT TARGET ambit::spatial)
    find_package(ambit 1.0 REQUIRED)
endif()

add_executable(interest-loop interest_loop.cpp)
target_link_libraries(interest-loop PRIVATE ambit::spatial)

add_executable(collisions collisions.cpp)
target_link_libraries(collisions PRIVATE ambit::spatial)

add_executable(skeleton skeleton.cpp)
target_link_libraries(skeleton PRIVATE ambit::spatial)

if(TARGET ambit::server)
    add_executable(ctf-server capture_the_flag/server.cpp)
    target_link_libraries(ctf-server PRIVATE ambit::server)
endif()

if(TARGET ambit::sim)
    add_executable(ctf-bots capture_the_flag/bots.cpp)
    target_link_libraries(ctf-bots PRIVATE ambit::sim)
endif()

if(TARGET ambit::client_net)
    add_executable(ctf-client capture_the_flag/client.cpp)
    target_link_libraries(ctf-client PRIVATE ambit::client_net)
endif()

# The island compiles its own .proto file.
if(TARGET protobuf::protoc)
    enable_testing()
    add_subdirectory(island)
endif()
