ambit_library(spatial SOURCES types.cpp PRIVATE hwy::hwy)
