#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace ambit::inline base {

/// A documented limit on the size of some input.
struct Limit {
    std::size_t most;
    /// What is counted, in the plural.
    const char* what;

    /// Throws std::invalid_argument, naming the limit, if `count` is over it.
    void check(std::size_t count) const {
        if (count > most) {
            throw std::invalid_argument("more than " + std::to_string(most) + " " + what +
                                        ", which is the limit");
        }
    }
};

}  // namespace ambit::inline base
