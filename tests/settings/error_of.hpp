#pragma once

#include <stdexcept>
#include <string>

namespace ambit::test {

/// The message of the std::invalid_argument that `action` throws; empty if it throws none.
template <typename Action>
std::string error_of(const Action& action) {
    try {
        action();
    } catch (const std::invalid_argument& error) {
        return error.what();
    }
    return "";
}

}  // namespace ambit::test
