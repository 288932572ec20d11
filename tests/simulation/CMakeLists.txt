ambit_test(simulation SOURCES simulation.cpp simulation_test.cpp LIBRARIES test_support)
