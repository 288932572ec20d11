#pragma once

#include "server/base/compiler.hpp"

#include <cstddef>
#include <vector>

// Each of these starts fetching memory that is about to be used.

namespace ambit::inline base {

/// Any address will do, null included.
inline void prefetch_line(const void* address) {
    AMBIT_PREFETCH(address);
}

template <class Element>
void prefetch(const Element* first, std::size_t count = 1) {
    constexpr std::size_t line_bytes = 64;
    const auto* const bytes = reinterpret_cast<const char*>(first);
    const std::size_t size = count * sizeof(Element);
    for (std::size_t at = 0; at < size; at += line_bytes) {
        prefetch_line(bytes + at);
    }
    if (size != 0 && alignof(Element) < line_bytes) {
        prefetch_line(bytes + size - 1);
    }
}

template <class Element>
void prefetch(const std::vector<Element>& elements) {
    prefetch(elements.data(), elements.size());
}

}  // namespace ambit::inline base
