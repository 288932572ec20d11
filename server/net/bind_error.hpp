#pragma once

#include "proto/netcode/address.hpp"

#include <stdexcept>
#include <system_error>

namespace ambit::net {

/// `setting` is the key that chooses the port.
[[noreturn]] inline void throw_bind_error(const netcode::Address& address,
                                          const std::string& setting, int error) {
    const std::string advice =
        error == EADDRINUSE ? "stop the program that has it, or pass --set " + setting + "=OTHER"
                            : "check " + setting + " and the address to bind";
    throw std::invalid_argument("cannot listen on " + address.to_string() + " (" +
                                std::generic_category().message(error) + "); " + advice);
}

}  // namespace ambit::net
