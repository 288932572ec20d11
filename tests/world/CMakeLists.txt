ambit_test(world SOURCES world_test.cpp LIBRARIES ambit::world Threads::Threads)
