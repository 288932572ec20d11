ambit_program(ambit-sim SOURCES sim_main.cpp LIBRARIES ambit::sim)
