ambit_program(ambit-inspect SOURCES inspect_main.cpp
    LIBRARIES ambit::inspector ambit::server ambit::settings ambit::text CLI11::CLI11)
ambit_optimise_lightly(inspect_main.cpp)
ambit_program(ambit-server SOURCES server_main.cpp LIBRARIES ambit::arena ambit::server)
