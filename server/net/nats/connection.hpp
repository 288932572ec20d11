#pragma once

#include "server/net/nats/notices.hpp"
#include "server/net/nats/options.hpp"

#include <functional>
#include <span>
#include <stdexcept>
#include <thread>

namespace ambit::net::nats {

/// A message for the broker.
struct Letter {
    std::string subject;
    std::string reply_to;
    /// Null for no header.
    const char* header = nullptr;
    std::string header_value;
    std::string body;
    /// It is not sent after this.
    Clock::time_point deadline;
};

/// Called with each message that arrives, on a thread of the subscription's own.
using Receiver = std::function<void(std::string_view subject, std::string_view body)>;

struct BrokerError : std::runtime_error {
    BrokerError(const std::string& cause, bool is_passing)
        : std::runtime_error(cause), may_pass(is_passing) {}

    /// Whether it is worth waiting for, as with a broker that is still starting.
    bool may_pass;
};

/// One connection to one broker, which is never mended. Calls may wait for up to a second, and
/// throw BrokerError.
class Connection {
public:
    explicit Connection(const Endpoint& endpoint);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    /// No receiver is running once this returns.
    ~Connection();

    /// Tries each broker in turn, until one answers, all refuse or patience runs out.
    static std::unique_ptr<Connection> to_any(std::span<const Endpoint> endpoints,
                                              Clock::duration patience);

    void subscribe(const std::string& subject, const Receiver& receiver, Notices& notices);
    void publish(const Letter& letter);
    /// Waits until the broker has handled all that was sent.
    void flush();
    /// Throws if the connection has ended.
    void check() const;
    /// Whether the broker has refused to take or to deliver a subject.
    [[nodiscard]] bool lacks_permission() const;

    [[nodiscard]] const Endpoint& endpoint() const { return endpoint_; }
    [[nodiscard]] natsConnection* handle() const { return handle_.get(); }

private:
    const Endpoint& endpoint_;
    Owned<natsConnection> handle_;
    std::vector<std::jthread> readers_;
};

inline constexpr const char* no_permission =
    "the broker does not permit this user all the subjects that docs/cluster-brokers.md lists";

}  // namespace ambit::net::nats
