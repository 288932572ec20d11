#pragma once

#include "server/core/transport.hpp"

#include <ambit/spatial/workers.hpp>

#include <memory>

namespace ambit::net {

/// The players' UDP socket. It is drained once a tick, which costs less than waking for each
/// arrival.
class UdpSocket final : public core::Transport {
public:
    /// In one drain. More than this waits in the kernel's buffer, or is lost there.
    static constexpr std::size_t max_datagrams = 65536;
    static constexpr int wanted_buffer_bytes = 4 << 20;
    /// On a wildcard address, a peer's channel says which of the machine's addresses it wrote to,
    /// since it takes replies only from that one. Channel 0 leaves the choice to the kernel.
    static constexpr std::uint32_t channels = 256;

    /// Throws std::invalid_argument if it cannot bind.
    UdpSocket(const netcode::Address& address, Workers& workers);
    ~UdpSocket() override;

    [[nodiscard]] std::uint16_t port() const;
    /// The lesser of the two buffers that the kernel granted.
    [[nodiscard]] int buffer_bytes() const;
    /// Datagrams that the kernel dropped on their way in, and that it would not send. Not to be
    /// called while workers send.
    [[nodiscard]] std::uint64_t lost_in() const;
    [[nodiscard]] std::uint64_t lost_out() const;

    /// Replaces `out` with what has arrived; the bytes last until the next call.
    void drain(std::vector<core::Datagram>& out);

    void send(std::size_t part, const core::Datagram& datagram) override;
    void flush(std::size_t part) override;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ambit::net
