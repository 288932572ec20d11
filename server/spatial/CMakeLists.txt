ambit_library(spatial HOT
    SOURCES shapes.cpp types.cpp history/history.cpp interest/filing.cpp interest/interest.cpp
        interest/judge.cpp interest/set_updater.cpp interest/step.cpp tree/cell_tree.cpp
        tree/kernels.cpp tree/quadtree.cpp walls/sight_lines.cpp walls/vantage.cpp walls/walls.cpp
    PRIVATE hwy::hwy)

# Highway compiles this file once for each kind of CPU, by having it include itself.
set_source_files_properties(tree/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if("reference" IN_LIST libraries)
    ambit_library(reference HOT SOURCES reference/interest_model.cpp PUBLIC ambit::spatial)
endif()
