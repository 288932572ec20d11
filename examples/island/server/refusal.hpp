#pragma once

#include <stdexcept>

namespace island {

/// Why a player cannot do what they asked. `Island` makes it the request's rejection.
class Refusal final : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

inline void refuse_if(bool condition, const char* why) {
    if (condition) {
        throw Refusal(why);
    }
}

}  // namespace island
