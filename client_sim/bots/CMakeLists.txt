ambit_library(sim
    SOURCES arena_bot.cpp bot.cpp referee/hit_tally.cpp run/junk.cpp referee/referee.cpp run/results.cpp run/run.cpp
        scenario.cpp run/simulator.cpp run/swarm.cpp tampering.cpp
    PUBLIC ambit::client
    PRIVATE ambit::client_net ambit::proto CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
        protobuf::libprotobuf-lite tomlplusplus::tomlplusplus)

file(GLOB scenarios CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/config/scenarios/*.toml)
ambit_embed(ambit_sim HEADER client_sim/bots/scenario_files.hpp NAME ambit::sim::scenario_files
    BASE ${PROJECT_SOURCE_DIR}/config/scenarios FILES ${scenarios})

set_source_files_properties(run/results.cpp run/run.cpp run/simulator.cpp PROPERTIES COMPILE_OPTIONS -O1)
