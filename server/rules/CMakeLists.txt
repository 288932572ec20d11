ambit_library(rules HOT SOURCES movement.cpp schema.cpp surroundings.cpp PUBLIC ambit::spatial)

# A game's movement rule must give the same floats on the server and in every client.
target_compile_options(ambit_rules INTERFACE $<$<COMPILE_LANGUAGE:CXX>:${ambit_exact_floats}>)
