#pragma once

#include "proto/messages.pb.h"

#include <algorithm>
#include <cctype>
#include <string>

namespace ambit::protocol {

/// The reason's name in lower case, as logs and counters spell it.
inline std::string name_of(wire::Goodbye::Reason reason) {
    std::string name = wire::Goodbye::Reason_IsValid(reason) ? wire::Goodbye::Reason_Name(reason)
                                                             : std::string("unknown");
    std::transform(name.begin(), name.end(), name.begin(),
                   [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
    return name;
}

}  // namespace ambit::protocol
