#pragma once

#include <ambit/world/game.hpp>

namespace ambit::net {

struct ServeOptions {
    /// For the recording.
    std::string settings_toml;
    std::optional<double> duration_s;
    /// Empty for none.
    std::filesystem::path report_file;
};

/// Runs a game on real sockets and the real clock until it is told to stop.
void serve(Game& game, const Settings& settings, const ServeOptions& options);

/// Serves the inspector for a recorded run until SIGINT or SIGTERM.
void serve_recording(const std::filesystem::path& folder, const Settings& settings);

}  // namespace ambit::net
