ambit_test(maps
    SOURCES formats_test.cpp heights_test.cpp objects_test.cpp properties_test.cpp
        real_maps_test.cpp walls_test.cpp
    LIBRARIES ambit::maps)
