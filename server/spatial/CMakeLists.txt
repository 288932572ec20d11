ambit_library(spatial
    SOURCES cell_tree.cpp history.cpp interest.cpp interest_filing.cpp interest_step.cpp judge.cpp
        kernels.cpp large_pages.cpp quadtree.cpp set_updater.cpp shapes.cpp sight_lines.cpp
        types.cpp vantage.cpp walls.cpp
    PRIVATE hwy::hwy)

if(NOT AMBIT_SPATIAL_ONLY)
    ambit_library(reference SOURCES reference/interest_model.cpp PUBLIC ambit::spatial)
endif()
