#include "server/net/websocket/websocket_transport.hpp"

#include "server/net/process.hpp"
#include "server/net/websocket/websocket.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <unordered_map>

namespace ambit::net {
namespace {

constexpr double linger_s = 0.2;

struct SharedWebSocket {
    explicit SharedWebSocket(WebSocket opened) : socket(std::move(opened)) {}

    /// Held for a write. Two workers write to one socket only when its client has two connections,
    /// or a connection and a handshake, so nobody waits for it in ordinary play.
    std::mutex mutex;
    WebSocket socket;
};

/// One worker's share.
struct WebSocketLane {
    /// Frames for one channel, which go in one write when the worker turns to another.
    std::vector<std::uint8_t> frames;
    std::uint32_t channel = 0;
    std::uint64_t over_limit = 0;
    std::vector<std::uint32_t> ended;
    WebSocketInbox inbox;
};

}  // namespace

struct WebSocketTransport::State {
    State(Workers& pool, std::chrono::duration<double> timeout)
        : workers(pool), timeout_s(timeout.count()), lanes(pool.count()) {}

    void take_adopted() {
        const std::scoped_lock lock(adopted_mutex);
        for (std::unique_ptr<ByteStream>& stream : adopted) {
            do {
                last_channel = std::max(last_channel + 1, first_channel);
            } while (by_channel.contains(last_channel));
            WebSocket socket(std::move(stream), last_channel, timeout_s, now);
            in_order.push_back(
                &by_channel.try_emplace(last_channel, std::move(socket)).first->second.socket);
        }
        adopted.clear();
    }

    // Every socket is read, with no epoll to say which are ready: a client sends in each tick, so
    // nearly all are, and one that does not play is soon closed.
    void poll(std::size_t part) {
        WebSocketLane& lane = lanes[part];
        lane.inbox.messages.clear();
        lane.inbox.bytes.clear();
        const std::size_t end = in_order.size() * (part + 1) / lanes.size();
        for (std::size_t at = in_order.size() * part / lanes.size(); at < end; ++at) {
            WebSocket& socket = *in_order[at];
            if (!socket.poll(lane.inbox, now)) {
                lane.ended.push_back(socket.channel());
                in_order[at] = nullptr;
            }
            lane.over_limit += socket.take_over_limit();
        }
    }

    void remove_ended() {
        std::erase(in_order, nullptr);
        for (WebSocketLane& lane : lanes) {
            open_count -= lane.ended.size();
            for (const std::uint32_t channel : lane.ended) {
                by_channel.erase(channel);
            }
            lane.ended.clear();
        }
    }

    Workers& workers;
    double timeout_s;
    /// When the last drain began.
    double now = 0;
    std::vector<WebSocketLane> lanes;
    std::unordered_map<std::uint32_t, SharedWebSocket> by_channel;
    /// Oldest first.
    std::vector<WebSocket*> in_order;
    std::uint32_t last_channel = 0;

    std::atomic<std::size_t> open_count = 0;
    std::mutex adopted_mutex;
    std::vector<std::unique_ptr<ByteStream>> adopted;
};

WebSocketTransport::WebSocketTransport(Workers& workers, std::chrono::milliseconds timeout)
    : state_(std::make_unique<State>(workers, timeout)) {}

// Closing a socket that has unread input resets it, and what it had not yet sent is lost. So each
// client is asked to hang up first.
WebSocketTransport::~WebSocketTransport() {
    for (WebSocket* socket : state_->in_order) {
        socket->close(CloseCode::going_away, state_->now);
    }
    const double deadline = steady_seconds() + linger_s;
    while (!state_->in_order.empty() && steady_seconds() < deadline) {
        for (std::size_t part = 0; part < state_->lanes.size(); ++part) {
            state_->poll(part);
        }
        state_->remove_ended();
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

void WebSocketTransport::adopt(std::unique_ptr<ByteStream> stream) {
    const std::scoped_lock lock(state_->adopted_mutex);
    state_->adopted.push_back(std::move(stream));
    ++state_->open_count;
}

std::size_t WebSocketTransport::open_count() const {
    return state_->open_count;
}

void WebSocketTransport::drain(std::vector<core::Datagram>& out) {
    state_->now = steady_seconds();
    state_->take_adopted();
    if (state_->in_order.empty()) {
        return;
    }
    state_->workers.run([&](std::size_t part) { state_->poll(part); });
    state_->remove_ended();
    for (const WebSocketLane& lane : state_->lanes) {
        const std::uint8_t* next = lane.inbox.bytes.data();
        for (const auto& [channel, size] : lane.inbox.messages) {
            out.push_back({{.channel = channel}, {next, size}});
            next += size;
        }
    }
}

void WebSocketTransport::send(std::size_t part, const core::Datagram& datagram) {
    WebSocketLane& lane = state_->lanes[part];
    if (lane.channel != datagram.peer.channel) {
        flush(part);
        lane.channel = datagram.peer.channel;
    }
    append_frame(lane.frames, Opcode::binary, datagram.bytes);
}

void WebSocketTransport::flush(std::size_t part) {
    WebSocketLane& lane = state_->lanes[part];
    if (lane.frames.empty()) {
        return;
    }
    if (const auto open = state_->by_channel.find(lane.channel); open != state_->by_channel.end()) {
        auto& [mutex, socket] = open->second;
        const std::scoped_lock lock(mutex);
        socket.send(lane.frames, state_->now);
        lane.over_limit += socket.take_over_limit();
    }
    lane.frames.clear();
}

std::uint64_t WebSocketTransport::over_limit() const {
    std::uint64_t total = 0;
    for (const WebSocketLane& lane : state_->lanes) {
        total += lane.over_limit;
    }
    return total;
}

}  // namespace ambit::net
