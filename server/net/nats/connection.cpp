#include "server/net/nats/connection.hpp"

#include "server/cluster/bus.hpp"

#include <fmt/format.h>

namespace ambit::net::nats {
namespace {

/// A broker counts a message's headers against its limit.
constexpr std::int64_t least_max_payload = cluster::Bus::max_bytes + 1024;
constexpr std::int64_t flush_timeout_ms = 500;

BrokerError error_for(natsStatus status) {
    switch (status) {
    case NATS_NO_SERVER:
        return {"no broker can be reached there", true};
    case NATS_TIMEOUT:
    case NATS_STALE_CONNECTION:
        return {"it does not answer", true};
    case NATS_IO_ERROR:
    case NATS_CONNECTION_CLOSED:
    case NATS_CONNECTION_DISCONNECTED:
        return {"the connection was closed", true};
    case NATS_SYS_ERROR:
        return {cause_of(status), true};
    case NATS_CONNECTION_AUTH_FAILED:
        return {"it refused this node's credentials", false};
    case NATS_SECURE_CONNECTION_WANTED:
        return {"it does not offer TLS", false};
    case NATS_SSL_ERROR:
        return {"TLS failed: " + cause_of(status), false};
    default:
        return {cause_of(status), false};
    }
}

void require_ok(natsStatus status) {
    if (status != NATS_OK) {
        throw error_for(status);
    }
}

natsStatus last_error_of(natsConnection* connection) {
    const char* words = nullptr;
    return natsConnection_GetLastError(connection, &words);
}

// The library could call back on a thread of its own, but such a thread cannot be joined.
void read_until_closed(natsSubscription* subscription, const Receiver& receiver, Notices& notices) {
    while (natsSubscription_IsValid(subscription)) {
        natsMsg* message = nullptr;
        const natsStatus status = natsSubscription_NextMsg(&message, subscription, 60'000);
        if (status == NATS_OK) {
            const Owned<natsMsg> owner(message);
            const auto size = static_cast<std::size_t>(natsMsg_GetDataLength(message));
            receiver(natsMsg_GetSubject(message), {natsMsg_GetData(message), size});
        } else if (status == NATS_SLOW_CONSUMER) {
            notices.complain("messages from the broker were dropped: they came too fast");
        }
    }
}

}  // namespace

Connection::Connection(const Endpoint& endpoint) : endpoint_(endpoint) {
    natsConnection* handle = nullptr;
    const natsStatus status = natsConnection_Connect(&handle, endpoint.options.get());
    // Under TLS 1.3 a client learns only after the handshake that its certificate was refused.
    if (status == NATS_PROTOCOL_ERROR || status == NATS_IO_ERROR ||
        status == NATS_CONNECTION_CLOSED) {
        throw BrokerError("it hung up or is not NATS (" + cause_of(status) +
                              "); if it asks for a certificate, check cluster.tls_cert_file",
                          true);
    }
    require_ok(status);
    handle_.reset(handle);
    if (const std::int64_t limit = natsConnection_GetMaxPayload(handle);
        limit < least_max_payload) {
        throw BrokerError(fmt::format("its max_payload is {} bytes, and must be at least {}", limit,
                                      least_max_payload),
                          false);
    }
}

Connection::~Connection() {
    natsConnection_Close(handle());
}

std::unique_ptr<Connection> Connection::to_any(std::span<const Endpoint> endpoints,
                                               Clock::duration patience) {
    const Clock::time_point deadline = Clock::now() + patience;
    while (true) {
        std::string causes;
        bool may_pass = false;
        for (const Endpoint& endpoint : endpoints) {
            try {
                return std::make_unique<Connection>(endpoint);
            } catch (const BrokerError& error) {
                causes +=
                    fmt::format("{}{}: {}", causes.empty() ? "" : "; ", endpoint.url, error.what());
                may_pass = may_pass || error.may_pass;
            }
        }
        if (!may_pass || Clock::now() >= deadline) {
            throw BrokerError("cannot use a broker in cluster.nats: " + causes, may_pass);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
}

void Connection::subscribe(const std::string& subject, const Receiver& receiver, Notices& notices) {
    natsSubscription* subscription = nullptr;
    require_ok(natsConnection_SubscribeSync(&subscription, handle(), subject.c_str()));
    readers_.emplace_back([owner = Owned<natsSubscription>(subscription), receiver, &notices] {
        read_until_closed(owner.get(), receiver, notices);
    });
}

void Connection::publish(const Letter& letter) {
    natsMsg* message = nullptr;
    require_ok(natsMsg_Create(&message, letter.subject.c_str(),
                              letter.reply_to.empty() ? nullptr : letter.reply_to.c_str(),
                              letter.body.data(), static_cast<int>(letter.body.size())));
    const Owned<natsMsg> owner(message);
    if (letter.header != nullptr) {
        require_ok(natsMsgHeader_Set(message, letter.header, letter.header_value.c_str()));
    }
    require_ok(natsConnection_PublishMsg(handle(), message));
}

void Connection::flush() {
    require_ok(natsConnection_FlushTimeout(handle(), flush_timeout_ms));
}

void Connection::check() const {
    if (natsConnection_Status(handle()) != NATS_CONN_STATUS_CONNECTED) {
        const bool is_stale = last_error_of(handle()) == NATS_STALE_CONNECTION;
        throw error_for(is_stale ? NATS_STALE_CONNECTION : NATS_CONNECTION_CLOSED);
    }
}

bool Connection::lacks_permission() const {
    return last_error_of(handle()) == NATS_NOT_PERMITTED;
}

}  // namespace ambit::net::nats
