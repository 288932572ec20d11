ambit_library(sim
    SOURCES arena_bot.cpp bot.cpp climber.cpp scenario.cpp tampering.cpp wiretap.cpp
        referee/damage_ledger.cpp referee/findings.cpp referee/hit_tally.cpp referee/npc_judge.cpp
        referee/properties.cpp referee/referee.cpp referee/truth.cpp referee/views.cpp
        run/junk.cpp run/process.cpp run/results.cpp run/run.cpp run/simulator.cpp run/swarm.cpp
    PUBLIC ambit::client
    PRIVATE ambit::client_net ambit::link ambit::text ambit::tokens Boost::headers CLI11::CLI11
        fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
ambit_optimise_lightly(run/results.cpp run/run.cpp run/simulator.cpp)

file(GLOB scenarios CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/config/scenarios/*.toml)
ambit_embed(ambit_sim HEADER client_sim/bots/scenario_files.hpp NAME ambit::sim::scenario_files
    BASE ${PROJECT_SOURCE_DIR}/config/scenarios FILES ${scenarios})
