ambit_library(rules SOURCES arena.cpp keyframe.cpp schema_codec.cpp surroundings.cpp
    PUBLIC ambit::spatial PRIVATE ambit::proto)

# A game's movement rule must give the same floats on the server and in every client.
target_compile_options(ambit_rules INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
