# Builds the programs of the released source in the folder RELEASED, as quickly as it can be done.
cmake_minimum_required(VERSION 3.25)
project(released_ambit LANGUAGES CXX)

set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_subdirectory(${RELEASED} ambit)
# Its files use some private names twice.
set_target_properties(ambit_spatial PROPERTIES UNITY_BUILD OFF)
# These ask to be optimised, which would double the time.
set_property(SOURCE
        ${RELEASED}/server/net/http_server.cpp ${RELEASED}/server/net/report.cpp
        ${RELEASED}/server/net/run_server.cpp ${RELEASED}/client_sim/net/http.cpp
        ${RELEASED}/client_sim/bots/results.cpp ${RELEASED}/client_sim/bots/run.cpp
        ${RELEASED}/client_sim/bots/simulator.cpp
    TARGET_DIRECTORY ambit_server ambit_client_net ambit_sim PROPERTY COMPILE_OPTIONS)
