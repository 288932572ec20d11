ambit_test(spatial
    SOURCES history3_model_test.cpp history3_test.cpp history_amend_test.cpp history_test.cpp
        interest_model_test.cpp interest_test.cpp quadtree_test.cpp sameness_test.cpp
        shared_walls_test.cpp walk_test.cpp walls_height_test.cpp walls_test.cpp
    LIBRARIES ambit::reference hwy::hwy)

# Sanitizers bring an allocator of their own.
if(NOT AMBIT_SANITIZE)
    ambit_test(allocation SOURCES allocation_test.cpp LIBRARIES ambit::spatial)
endif()
