add_library(fuzz_targets STATIC bus_target.cpp client_target.cpp connection_target.cpp
    datagram_target.cpp host.cpp map_target.cpp mutate.cpp recording_target.cpp
    target.cpp trace_target.cpp)
ambit_configure(fuzz_targets)
target_compile_options(fuzz_targets PRIVATE ${ambit_light_optimisation})
target_compile_definitions(fuzz_targets PRIVATE AMBIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(fuzz_targets PRIVATE ambit::arena ambit::client ambit::core ambit::inspector
    ambit::proto ambit::sim fair nlohmann_json::nlohmann_json)

ambit_test(fuzz SOURCES fuzz_test.cpp LIBRARIES fuzz_targets ambit::proto)

add_executable(write_seeds EXCLUDE_FROM_ALL write_seeds.cpp)
ambit_configure(write_seeds)
target_link_libraries(write_seeds PRIVATE fuzz_targets)
add_custom_target(fuzz_seeds COMMAND write_seeds ${PROJECT_BINARY_DIR}/corpus VERBATIM)

if(AMBIT_SANITIZE MATCHES "fuzzer-no-link")
    foreach(name datagram connection client map trace recording bus)
        ambit_program(${name}_fuzzer SOURCES entry.cpp
            LIBRARIES fuzz_targets ambit::proto)
        target_compile_definitions(${name}_fuzzer PRIVATE AMBIT_FUZZ_TARGET=${name}_target)
        target_link_options(${name}_fuzzer PRIVATE ${ambit_fuzzer_link_flags})
    endforeach()
else()
    # Only the fuzzers' build can link this file, but every build checks that it compiles.
    add_library(fuzz_entry OBJECT entry.cpp)
    ambit_configure(fuzz_entry)
    target_link_libraries(fuzz_entry PRIVATE ambit::proto)
    target_compile_definitions(fuzz_entry PRIVATE AMBIT_FUZZ_TARGET=map_target)
endif()
