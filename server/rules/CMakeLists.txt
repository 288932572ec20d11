ambit_library(rules SOURCES ../arena/rules/arena.cpp ../../proto/codec/keyframe.cpp ../../proto/codec/schema_codec.cpp surroundings.cpp
    PUBLIC ambit::spatial PRIVATE ambit::proto)
target_sources(ambit_rules PUBLIC FILE_SET arena TYPE HEADERS BASE_DIRS ../arena/rules/include
    FILES ../arena/rules/include/ambit/rules/arena.hpp)

# A game's movement rule must give the same floats on the server and in every client.
target_compile_options(ambit_rules INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
