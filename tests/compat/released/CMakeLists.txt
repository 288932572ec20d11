# Builds the programs of the released source in the folder RELEASED, as quickly as it can be done.
cmake_minimum_required(VERSION 3.25)
project(released_ambit LANGUAGES CXX)

set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_subdirectory(${RELEASED} ambit)
# Its files use some private names twice.
set_target_properties(ambit_spatial PROPERTIES UNITY_BUILD OFF)
