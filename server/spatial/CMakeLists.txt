set(kernels interest/step/cap_kernels.cpp interest/step/row_kernels.cpp
    interest/step/view_kernels.cpp tree/kernels.cpp walls/kernels.cpp)
ambit_library(spatial HOT
    SOURCES angles.cpp shapes.cpp types.cpp history/history.cpp history/history3.cpp
        history/shapes3.cpp history/skeleton.cpp interest/cohorts.cpp interest/entities.cpp
        interest/entity_trees.cpp interest/heirs.cpp interest/interest.cpp interest/judge.cpp
        interest/observers.cpp
        interest/step/cap.cpp interest/step/cohort_updater.cpp interest/step/lookouts.cpp
        interest/step/occlusion.cpp interest/step/offspring.cpp interest/step/search.cpp
        interest/step/sheet.cpp interest/step/step.cpp tree/cell_tree.cpp tree/quadtree.cpp
        walls/edge_index.cpp walls/sight_lines.cpp walls/spaces.cpp walls/vantage.cpp
        walls/rays3.cpp walls/sight3.cpp walls/walk.cpp walls/walls.cpp ${kernels}
    PRIVATE hwy::hwy)

# Highway compiles these files once for each kind of CPU, by having them include themselves.
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# GCC limits how much it inlines in one unit. In the shared one, a rewound ray is a tenth slower.
set_source_files_properties(history/history.cpp history/history3.cpp interest/heirs.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if("reference" IN_LIST libraries OR AMBIT_PORT_TESTS)
    ambit_library(reference HOT SOURCES reference/interest_model.cpp PUBLIC ambit::spatial)
endif()
