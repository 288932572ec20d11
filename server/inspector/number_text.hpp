#pragma once

#include <array>
#include <charconv>
#include <string>

namespace ambit::inspector {

/// The shortest text, with no exponent, that reads back as this finite float, in any locale.
inline std::string number_text(float value) {
    std::array<char, 64> text{};
    const auto end = std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed);
    return {text.data(), end.ptr};
}

}  // namespace ambit::inspector
