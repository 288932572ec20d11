add_library(test_support STATIC broker.cpp child.cpp cluster_rig.cpp rig.cpp virtual_bus.cpp)
ambit_configure(test_support)
set_source_files_properties(broker.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_DEFINITIONS AMBIT_BROKER_FOLDER="${PROJECT_SOURCE_DIR}/build/broker")
target_link_libraries(test_support PUBLIC ambit::arena ambit::core ambit::local ambit::sim
    ambit::tokens Threads::Threads)
