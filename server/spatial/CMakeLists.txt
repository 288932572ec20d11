ambit_library(spatial
    SOURCES tree/cell_tree.cpp history/history.cpp interest/interest.cpp interest/filing.cpp interest/step.cpp interest/judge.cpp
        tree/kernels.cpp ../base/large_pages.cpp tree/quadtree.cpp interest/set_updater.cpp shapes.cpp walls/sight_lines.cpp
        types.cpp walls/vantage.cpp walls/walls.cpp
    PRIVATE hwy::hwy)

if(NOT AMBIT_SPATIAL_ONLY)
    ambit_library(reference SOURCES reference/interest_model.cpp PUBLIC ambit::spatial)
endif()
