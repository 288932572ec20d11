#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ambit::fuzz {

/// Changes bytes in place, and gives their new size.
using ByteMutator = std::size_t (*)(std::uint8_t* data, std::size_t size, std::size_t max_size);

/// Changes one thing in a script: a step, a field at any depth of a Protobuf message, or a number
/// in text. Blind changes nearly always break a nested length, and seldom make an extreme value.
std::string mutate(std::string_view input, unsigned seed, ByteMutator mutate_bytes);

}  // namespace ambit::fuzz
