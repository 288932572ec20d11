#pragma once

#include "server/cluster/bus.hpp"

#include <string>

namespace ambit::net::nats {

/// What one world is called at the broker. docs/cluster-brokers.md gives these to operators, who
/// write permissions for them.
struct Names {
    explicit Names(const std::string& world)
        : bucket("ambit-" + world),
          stream("KV_" + bucket),
          key_prefix("$KV." + bucket + '.'),
          prefix("ambit." + world),
          inbox(prefix + ".reply") {}

    [[nodiscard]] std::string subject_of(cluster::NodeNumber node) const {
        return prefix + (node == cluster::Bus::everyone ? ".all" : ".node." + std::to_string(node));
    }

    std::string bucket;
    /// JetStream keeps a bucket as a stream, with a subject for each key.
    std::string stream;
    std::string key_prefix;
    std::string prefix;
    std::string inbox;
};

}  // namespace ambit::net::nats
