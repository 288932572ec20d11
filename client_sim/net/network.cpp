#include "client_sim/net/network_state.hpp"
#include "client_sim/net/switchboard.hpp"
#include "proto/netcode/packet.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/ip/udp.hpp>

#include <sstream>

namespace ambit {

namespace asio = boost::asio;
using asio::ip::udp;
using Error = boost::system::error_code;

namespace {

udp::endpoint endpoint_of(const Endpoint& to) {
    const auto& bytes = to.address;
    return {to.is_ipv6 ? asio::ip::address(asio::ip::address_v6(bytes))
                       : asio::ip::address_v4({bytes[0], bytes[1], bytes[2], bytes[3]}),
            to.port};
}

/// To one address.
class UdpChannel final : public Channel {
public:
    UdpChannel(asio::io_context& context, const Endpoint& to, Receiver receiver)
        : context_(context), receiver_(std::move(receiver)), to_(endpoint_of(to)) {
        use(open());
    }
    UdpChannel(const UdpChannel&) = delete;
    UdpChannel& operator=(const UdpChannel&) = delete;
    ~UdpChannel() override { close(); }

    void send(std::span<const std::uint8_t> datagram, const Endpoint& /*to*/) override {
        // The first error may be news of an earlier datagram, such as a port that was closed.
        if (link_->send(datagram) || link_->send(datagram) || Clock::now() < next_reopening_) {
            return;
        }
        // A new socket is a new peer to the server. So the old one is kept through an outage, and
        // replaced only if a new one works where it does not, as when its local address has gone.
        next_reopening_ = Clock::now() + reopening_pause;
        if (std::shared_ptr<Link> fresh = open(); fresh->send(datagram)) {
            use(std::move(fresh));
        }
    }

    [[nodiscard]] std::string failure() const override {
        if (!link_->failure) {
            return {};
        }
        std::ostringstream address;
        address << to_;
        return "cannot reach " + address.str() + " over UDP (" + link_->failure.message() + ")";
    }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds reopening_pause{250};
    /// A larger datagram is cut to this size, which the receiver still sees as too large.
    static constexpr std::size_t most_bytes = netcode::max_packet_bytes + 1;
#ifdef _WIN32
    /// Room for any datagram. Winsock reports one that does not fit twice, as a failure of the call
    /// and as a completion, and Asio then finishes the same read twice.
    static constexpr std::size_t buffer_bytes = 65536;
#else
    static constexpr std::size_t buffer_bytes = most_bytes;
#endif

    /// Outlives the channel while a read is pending.
    struct Link {
        /// False if the socket may be at fault. A full buffer is ordinary loss.
        bool send(std::span<const std::uint8_t> datagram) {
            if (!socket.is_open()) {
                return false;
            }
            Error error;
            socket.send(asio::buffer(datagram.data(), datagram.size()), 0, error);
            if (!error || error == asio::error::would_block ||
                error == asio::error::no_buffer_space) {
                return true;
            }
            failure = error;
            return false;
        }

        udp::socket socket;
        Receiver receiver;
        /// The latest error since a datagram arrived.
        Error failure{};
        std::array<std::uint8_t, buffer_bytes> buffer{};
    };

    /// An address that cannot be reached leaves the socket closed. To the client that is silence,
    /// so it goes on to the token's next.
    std::shared_ptr<Link> open() {
        auto link = std::make_shared<Link>(Link{udp::socket(context_), receiver_});
        link->failure = link->socket.connect(to_, link->failure);
        if (link->failure == asio::error::no_descriptors) {
            throw std::runtime_error("out of sockets; raise the limit with `ulimit -n`");
        }
        if (link->failure) {
            Error ignored;
            ignored = link->socket.close(ignored);
        } else {
            link->socket.non_blocking(true);
        }
        return link;
    }

    void use(std::shared_ptr<Link> link) {
        close();
        link_ = std::move(link);
        if (link_->socket.is_open()) {
            read(link_);
        }
    }

    void close() {
        if (link_ != nullptr) {
            Error ignored;
            ignored = link_->socket.close(ignored);
        }
    }

    static void read(const std::shared_ptr<Link>& link) {
        link->socket.async_receive(
            asio::buffer(link->buffer), [link](Error error, std::size_t size) {
                link->failure = error;
                if (!error && link->socket.is_open()) {
                    link->receiver({link->buffer.data(), std::min(size, most_bytes)});
                }
                if (link->socket.is_open()) {
                    read(link);
                }
            });
    }

    asio::io_context& context_;
    Receiver receiver_;
    udp::endpoint to_;
    Clock::time_point next_reopening_;
    std::shared_ptr<Link> link_;
};

}  // namespace

Network::Network() : state_(std::make_unique<State>()) {}
Network::~Network() = default;

double Network::now() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - state_->origin).count();
}

bool Network::poll() {
    // More keeps arriving while a large batch is handled, so a bound is what lets this return.
    constexpr int max_handlers = 256;
    state_->context.restart();
    int handled = 0;
    while (handled < max_handlers && state_->context.poll_one() != 0) {
        ++handled;
    }
    return handled == max_handlers;
}

void Network::wait(double seconds) {
    if (seconds > 0) {
        // With nothing pending, the context would return at once.
        const auto keep_waiting = asio::make_work_guard(state_->context);
        state_->context.restart();
        state_->context.run_one_for(std::chrono::ceil<std::chrono::microseconds>(
            std::chrono::duration<double>(std::min(seconds, 60.0))));
    }
    poll();
}

std::string Network::join(const std::string& server) {
    // Shared, since another callback may throw out of `wait` while the request is still pending.
    const auto reply = std::make_shared<std::optional<std::pair<bool, std::string>>>();
    join(server, [reply](const std::optional<std::string>& token, const std::string& error) {
        reply->emplace(token.has_value(), token.value_or(error));
    });
    while (!reply->has_value()) {
        wait(1);
    }
    const auto& [granted, text] = **reply;
    if (!granted) {
        throw std::runtime_error(text);
    }
    return text;
}

std::unique_ptr<Channel> Network::open_udp(Channel::Receiver receiver) {
    return std::make_unique<Switchboard>(
        [](const Destination& a, const Destination& b) { return endpoint_of(a) == endpoint_of(b); },
        [&context = state_->context, receiver = std::move(receiver)](const Endpoint& to) {
            return std::make_unique<UdpChannel>(context, to, receiver);
        });
}

}  // namespace ambit
