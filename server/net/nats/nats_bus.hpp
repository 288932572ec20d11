#pragma once

#include "server/cluster/bus.hpp"

#include <ambit/settings/settings.hpp>

#include <chrono>
#include <functional>
#include <memory>

namespace ambit::net {

/// Connects to one of the brokers, and opens the world's key-value bucket or makes it. It waits up
/// to `patience` for a broker, and as long again for its store. Then it throws std::runtime_error
/// with the cause, or std::invalid_argument if a file that the settings name is at fault.
///
/// From then on the bus reconnects by itself. Its `poll` calls `notify` with a line for the
/// operator when the broker is lost or found, a request fails, or messages are dropped. Destroying
/// it sends what is queued, and takes about a second at most if the broker is frozen.
std::unique_ptr<cluster::Bus> connect_to_nats(
    const Settings::Cluster& settings, std::function<void(const std::string&)> notify,
    std::chrono::milliseconds patience = std::chrono::seconds(5));

}  // namespace ambit::net
