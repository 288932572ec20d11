#pragma once

#include <ambit/spatial/interest_rules.hpp>

#include <array>

namespace ambit::inspector {

/// In the order of `ViewMeasure`.
inline constexpr std::array<std::string_view, 3> measure_names{"column", "cylinder", "sphere"};

[[nodiscard]] inline std::string_view measure_name(ViewMeasure measure) {
    return measure_names.at(static_cast<std::size_t>(measure));
}

}  // namespace ambit::inspector
