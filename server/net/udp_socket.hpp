#pragma once

#include "server/core/transport.hpp"

#include <ambit/spatial/workers.hpp>

#include <memory>

namespace ambit::net {

/// The players' UDP socket. It is drained once a tick, which costs less than waking for each
/// arrival.
class UdpSocket final : public core::Transport {
public:
    /// For each worker and tick. More than this waits in the kernel's buffer, or is lost there.
    static constexpr std::size_t max_datagrams = 65536;
    static constexpr int wanted_buffer_bytes = 4 << 20;

    /// Throws std::invalid_argument if it cannot bind.
    UdpSocket(const netcode::Address& address, Workers& workers);
    ~UdpSocket() override;

    [[nodiscard]] std::uint16_t port() const;
    /// What the kernel granted.
    [[nodiscard]] int buffer_bytes() const;

    /// Replaces `out` with what has arrived; the bytes last until the next call.
    void drain(std::vector<core::Datagram>& out);

    void send(std::size_t part, const core::Datagram& datagram) override;
    void flush(std::size_t part) override;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ambit::net
