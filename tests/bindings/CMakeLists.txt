ambit_program(trace_reference SOURCES trace_reference.cpp LIBRARIES ambit::spatial)
