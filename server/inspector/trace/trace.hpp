#pragma once

#include <ambit/spatial/interest_rules.hpp>

#include <filesystem>
#include <iosfwd>
#include <string_view>

namespace ambit::inspector {

/// How every observer of a trace treats height. Only a measure other than `column` reads the
/// file's z.
struct TraceHeights {
    ViewMeasure measure = ViewMeasure::column;
    /// For a cylinder.
    Radii half_height;
};

/// Runs the interest module over recorded movement and prints the interest log, as docs/trace.md
/// describes. Throws std::invalid_argument for bad input, and has then printed nothing.
void run_trace(const std::filesystem::path& csv, Radii radii, std::ostream& out,
               const TraceHeights& heights = {});

/// The same for a file's bytes.
void run_trace_text(std::string_view bytes, Radii radii, std::ostream& out,
                    const TraceHeights& heights = {});

}  // namespace ambit::inspector
