ambit_library(spatial HOT
    SOURCES shapes.cpp types.cpp history/history.cpp interest/cap.cpp interest/cohort_updater.cpp
        interest/cohorts.cpp interest/entities.cpp interest/entity_trees.cpp interest/interest.cpp
        interest/judge.cpp interest/kernels.cpp interest/lookouts.cpp interest/observers.cpp
        interest/occlusion.cpp interest/offspring.cpp interest/search.cpp interest/sheet.cpp
        interest/step.cpp tree/cell_tree.cpp tree/kernels.cpp tree/quadtree.cpp
        walls/edge_index.cpp walls/kernels.cpp walls/sight_lines.cpp walls/vantage.cpp
        walls/walls.cpp
    PRIVATE hwy::hwy)

# Highway compiles these files once for each kind of CPU, by having them include themselves.
set_source_files_properties(interest/kernels.cpp tree/kernels.cpp walls/kernels.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if("reference" IN_LIST libraries)
    ambit_library(reference HOT SOURCES reference/interest_model.cpp PUBLIC ambit::spatial)
endif()
