if(AMBIT_SANITIZE)
    return()
endif()

find_path(AMBIT_NANOFLANN_INCLUDE nanoflann.hpp REQUIRED)
ambit_program(ambit-bench
    SOURCES bench_main.cpp chart.cpp cluster_bench.cpp core_bench.cpp growth_bench.cpp
        instance_bench.cpp interest_bench.cpp load_bench.cpp nanoflann_peer.cpp plain_peers.cpp
        query_bench.cpp rtree_peer.cpp scene.cpp skeleton_bench.cpp vector_grid.cpp
    LIBRARIES test_support island-game ambit::server ambit::client_net ambit::maps ambit::reference
        Boost::headers CLI11::CLI11 fmt::fmt hwy::hwy nlohmann_json::nlohmann_json)
target_include_directories(ambit-bench SYSTEM PRIVATE ${AMBIT_NANOFLANN_INCLUDE})
target_compile_definitions(ambit-bench PRIVATE AMBIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
ambit_optimise_lightly(bench_main.cpp)
# Each peer is compiled by itself, so that one index cannot change how another is inlined.
set_source_files_properties(nanoflann_peer.cpp plain_peers.cpp rtree_peer.cpp vector_grid.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The C++ side of bindings/csharp/bench.sh.
ambit_program(csharp_peer SOURCES csharp_peer.cpp scene.cpp LIBRARIES ambit::spatial)

# Only the results are checked here, never the times.
add_test(NAME Bench.PeersAgree COMMAND ambit-bench interest --scene towns10k
    --index ambit vector_grid plain_grid nanoflann)
add_test(NAME Bench.HitsAgree COMMAND ambit-bench hits)
add_test(NAME Bench.SkeletonsAgree COMMAND ambit-bench skeletons --scene leaning --batches 2)
