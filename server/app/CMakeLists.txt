ambit_program(ambit-inspect SOURCES inspect_main.cpp
    LIBRARIES ambit::inspector ambit::server ambit::settings CLI11::CLI11)
ambit_program(ambit-server SOURCES server_main.cpp LIBRARIES ambit::arena ambit::server)
