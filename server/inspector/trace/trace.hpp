#pragma once

#include <ambit/spatial/interest_rules.hpp>

#include <filesystem>
#include <iosfwd>
#include <string_view>

namespace ambit::inspector {

/// Runs the interest module over recorded movement and prints the interest log, as docs/trace.md
/// describes. Throws std::invalid_argument for bad input, and has then printed nothing.
void run_trace(const std::filesystem::path& csv, Radii radii, std::ostream& out);

/// The same for a file's bytes.
void run_trace_text(std::string_view bytes, Radii radii, std::ostream& out);

}  // namespace ambit::inspector
