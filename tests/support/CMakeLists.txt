add_library(test_support STATIC child.cpp rig.cpp)
ambit_configure(test_support)
target_link_libraries(test_support PUBLIC ambit::arena ambit::core ambit::local ambit::sim
    ambit::tokens Threads::Threads)
