#pragma once

#include "server/net/nats/library.hpp"

#include <ambit/settings/settings.hpp>

#include <vector>

namespace ambit::net::nats {

/// One broker, and how to connect and sign in to it.
struct Endpoint {
    std::string url;
    Owned<natsOptions> options;
};

/// Reads the files that the settings name. Throws std::invalid_argument, naming the key at fault.
std::vector<Endpoint> endpoints_for(const Settings::Cluster& settings);

}  // namespace ambit::net::nats
