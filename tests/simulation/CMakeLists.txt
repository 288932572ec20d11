ambit_test(simulation
    SOURCES convergence.cpp probes.cpp rich_workload.cpp simulation.cpp simulation_test.cpp witness.cpp
    LIBRARIES test_support)
