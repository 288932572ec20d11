#include "server/net/udp_socket.hpp"

#include "proto/netcode/packet.hpp"
#include "server/net/bind_error.hpp"

#include <utility>

#include <sys/socket.h>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <boost/asio/ip/v6_only.hpp>

namespace ambit::net {

namespace asio = boost::asio;
using asio::ip::udp;

namespace {

constexpr std::size_t batch_size = 64;

udp::endpoint endpoint_of(const netcode::Address& address) {
    const auto& bytes = address.bytes;
    if (address.family == netcode::Address::Family::v6) {
        return {asio::ip::address_v6(bytes), address.port};
    }
    return {asio::ip::address_v4({bytes[0], bytes[1], bytes[2], bytes[3]}), address.port};
}

netcode::Address address_of(const udp::endpoint& endpoint) {
    const asio::ip::address ip = endpoint.address();
    return ip.is_v6() ? netcode::Address::v6(ip.to_v6().to_bytes(), endpoint.port())
                      : netcode::Address::v4(ip.to_v4().to_bytes(), endpoint.port());
}

/// Datagrams on their way into or out of one system call, which Asio has no way to make.
struct Batch {
    Batch() {
        for (std::size_t i = 0; i < batch_size; ++i) {
            vectors[i] = {buffers[i].data(), buffers[i].size()};
            headers[i].msg_hdr.msg_name = endpoints[i].data();
            headers[i].msg_hdr.msg_iov = &vectors[i];
            headers[i].msg_hdr.msg_iovlen = 1;
        }
    }
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;

    std::array<mmsghdr, batch_size> headers{};
    std::array<iovec, batch_size> vectors{};
    std::array<udp::endpoint, batch_size> endpoints;
    /// A byte over the limit, so that a datagram that was cut short is still seen to be too long.
    std::array<std::array<std::uint8_t, netcode::max_packet_bytes + 1>, batch_size> buffers;
    std::size_t count = 0;
};

struct Lane {
    Batch incoming;
    Batch outgoing;
    std::vector<std::uint8_t> bytes;
    std::vector<std::pair<netcode::Address, std::size_t>> arrivals;

    void drain(int socket) {
        bytes.clear();
        arrivals.clear();
        for (int count = batch_size;
             count == batch_size && arrivals.size() < UdpSocket::max_datagrams;) {
            for (mmsghdr& header : incoming.headers) {
                header.msg_hdr.msg_namelen = sizeof(sockaddr_in6);
            }
            // An error is one peer's news, such as a port that has closed, and the next tick reads
            // on.
            count = recvmmsg(socket, incoming.headers.data(), batch_size, MSG_DONTWAIT, nullptr);
            for (int i = 0; i < count; ++i) {
                const std::size_t size = incoming.headers[i].msg_len;
                bytes.insert(bytes.end(), incoming.buffers[i].begin(),
                             incoming.buffers[i].begin() + size);
                arrivals.emplace_back(address_of(incoming.endpoints[i]), size);
            }
        }
    }
};

}  // namespace

struct UdpSocket::State {
    explicit State(Workers& pool) : workers(pool), lanes(pool.count()) {}

    Workers& workers;
    std::vector<Lane> lanes;
    asio::io_context context;
    udp::socket socket{context};
};

UdpSocket::UdpSocket(const netcode::Address& address, Workers& workers)
    : state_(std::make_unique<State>(workers)) {
    const udp::endpoint endpoint = endpoint_of(address);
    udp::socket& socket = state_->socket;
    boost::system::error_code error;
    if (!socket.open(endpoint.protocol(), error)) {
        if (endpoint.address().is_v6()) {
            socket.set_option(asio::ip::v6_only(false));
        }
        // The kernel grants what it will. A tick's inputs must fit, and so must its snapshots.
        socket.set_option(udp::socket::receive_buffer_size(8 * wanted_buffer_bytes));
        socket.set_option(udp::socket::send_buffer_size(8 * wanted_buffer_bytes));
        error = socket.bind(endpoint, error);
    }
    if (error) {
        throw_bind_error(address, "net.udp_port", error.value());
    }
}

UdpSocket::~UdpSocket() = default;

std::uint16_t UdpSocket::port() const {
    return state_->socket.local_endpoint().port();
}

int UdpSocket::buffer_bytes() const {
    udp::socket::receive_buffer_size size;
    state_->socket.get_option(size);
    return size.value();
}

void UdpSocket::drain(std::vector<core::Datagram>& out) {
    state_->workers.run(
        [this](std::size_t part) { state_->lanes[part].drain(state_->socket.native_handle()); });
    out.clear();
    for (const Lane& lane : state_->lanes) {
        const std::uint8_t* next = lane.bytes.data();
        for (const auto& [address, size] : lane.arrivals) {
            out.push_back({{address}, {next, size}});
            next += size;
        }
    }
}

void UdpSocket::send(std::size_t part, const core::Datagram& datagram) {
    Batch& batch = state_->lanes[part].outgoing;
    const std::size_t i = batch.count++;
    std::copy(datagram.bytes.begin(), datagram.bytes.end(), batch.buffers[i].begin());
    batch.vectors[i].iov_len = datagram.bytes.size();
    batch.endpoints[i] = endpoint_of(datagram.peer.address);
    batch.headers[i].msg_hdr.msg_namelen = static_cast<socklen_t>(batch.endpoints[i].size());
    if (batch.count == batch_size) {
        flush(part);
    }
}

void UdpSocket::flush(std::size_t part) {
    Batch& batch = state_->lanes[part].outgoing;
    for (std::size_t next = 0; next < batch.count;) {
        const int sent = sendmmsg(state_->socket.native_handle(), &batch.headers[next],
                                  static_cast<unsigned>(batch.count - next), MSG_DONTWAIT);
        // One that the kernel refuses is lost like any other, and must not take the rest with it.
        next += sent > 0 ? static_cast<std::size_t>(sent) : 1;
    }
    batch.count = 0;
}

}  // namespace ambit::net
