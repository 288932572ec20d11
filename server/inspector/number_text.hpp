#pragma once

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <string>

namespace ambit::inspector {

/// The shortest text, with no exponent, that reads back as this finite float, in any locale.
inline std::string number_text(float value) {
    std::array<char, 64> text{};
    const auto end = std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed);
    return {text.data(), end.ptr};
}

/// To the centimetre, with no needless zeros.
inline std::string metres(float value) {
    // Adding 0 turns -0 into 0.
    return fmt::format("{} m", std::round(double{value} * 100) / 100 + 0.0);
}

}  // namespace ambit::inspector
