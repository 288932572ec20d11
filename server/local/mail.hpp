#pragma once

#include "server/core/transport.hpp"

#include <vector>

namespace ambit::local {

/// The datagrams of one tick, with their bytes end to end. Each worker fills its own, so each has a
/// cache line to itself.
class alignas(64) Mail {
public:
    void add(const netcode::Peer& peer, netcode::ByteView datagram) {
        sizes_.emplace_back(peer, datagram.size());
        bytes_.insert(bytes_.end(), datagram.begin(), datagram.end());
    }

    /// Replaces the contents of `out`, which are valid until this changes.
    void list(std::vector<core::Datagram>& out) const {
        out.clear();
        const std::uint8_t* next = bytes_.data();
        for (const auto& [peer, size] : sizes_) {
            out.push_back({peer, {next, size}});
            next += size;
        }
    }

    void clear() {
        sizes_.clear();
        bytes_.clear();
    }

private:
    std::vector<std::pair<netcode::Peer, std::size_t>> sizes_;
    std::vector<std::uint8_t> bytes_;
};

}  // namespace ambit::local
