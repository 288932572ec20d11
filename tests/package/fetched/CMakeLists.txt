# A project that fetches Ambit from AMBIT_URL, on a machine with no Boost or Protobuf.
cmake_minimum_required(VERSION 3.25)
project(fetches_ambit LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(ambit GIT_REPOSITORY ${AMBIT_URL} GIT_TAG main)
FetchContent_MakeAvailable(ambit)

if(TARGET ambit::server)
    message(FATAL_ERROR "ambit::server exists, so Boost and Protobuf were not hidden")
endif()
add_subdirectory(${ambit_SOURCE_DIR}/examples examples)
