ambit_library(rules SOURCES arena.cpp keyframe.cpp schema_codec.cpp
    PUBLIC ambit::spatial PRIVATE ambit::proto)
