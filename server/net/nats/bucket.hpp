#pragma once

#include "server/net/nats/line.hpp"
#include "server/net/nats/names.hpp"

namespace ambit::net::nats {

/// Makes the world's bucket unless it is there, which several nodes may do at once. Throws
/// BrokerError if it cannot, or if the bucket that is there would forget a key.
void ensure_bucket(const Line::Setup& setup, const Names& names, std::uint32_t replicas);

}  // namespace ambit::net::nats
