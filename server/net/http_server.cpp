#include "server/net/http_server.hpp"

#include "proto/netcode/packet.hpp"
#include "server/net/bind_error.hpp"

#include <utility>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>

#include <deque>
#include <thread>
#include <unordered_map>

namespace ambit::net {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::ip::tcp;
using Error = boost::system::error_code;

namespace {

/// For each worker: batches that it has handed over and the server's thread has not yet taken.
constexpr std::size_t max_batches_in_transit = 128;

struct QueuedDatagram {
    std::uint32_t channel;
    std::string bytes;
};

class HttpConnection;

/// What the connections share with the server.
struct Hub {
    HttpOptions options;
    std::size_t connections = 0;
    std::uint32_t last_channel = 0;
    std::unordered_map<std::uint32_t, HttpConnection*> channels;
    std::atomic<std::uint64_t> over_limit = 0;

    std::mutex mutex;
    std::vector<QueuedDatagram> arrived;
    /// Counts drains, so that a connection knows when its share of `arrived` is free again.
    std::uint64_t drains = 0;
};

/// One TCP connection: requests and replies in turn, until it closes or becomes a WebSocket.
class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
public:
    HttpConnection(Hub& hub, tcp::socket socket)
        : hub_(hub), websocket_(std::move(socket)), deadline_(websocket_.get_executor()) {
        ++hub_.connections;
    }
    HttpConnection(const HttpConnection&) = delete;
    HttpConnection& operator=(const HttpConnection&) = delete;
    ~HttpConnection() {
        --hub_.connections;
        hub_.channels.erase(channel_);
    }

    void start() {
        extend();
        watch();
        if (hub_.connections > hub_.options.max_connections) {
            ++hub_.over_limit;
            reply(HttpReply::error(503, "too many connections; try again soon"), false);
        } else {
            read_request();
        }
    }

    void send(std::string bytes) {
        if (outgoing_.size() == HttpServer::max_queued_out) {
            ++hub_.over_limit;
            return;
        }
        outgoing_.push_back(std::move(bytes));
        if (outgoing_.size() == 1) {
            write_frame();
        }
    }

private:
    tcp::socket& socket() { return websocket_.next_layer(); }

    void watch() {
        deadline_.expires_at(expires_);
        deadline_.async_wait([weak = weak_from_this()](Error) {
            if (const auto self = weak.lock();
                self && self->expires_ > std::chrono::steady_clock::now()) {
                self->watch();
            } else if (self) {
                // One that was merely idle has broken no limit.
                const bool is_midway =
                    self->channel_ != 0
                        ? !self->outgoing_.empty()
                        : self->buffer_.size() != 0 || (self->parser_ && self->parser_->got_some());
                self->hub_.over_limit += is_midway ? 1 : 0;
                self->close();
            }
        });
    }

    void extend() { expires_ = std::chrono::steady_clock::now() + hub_.options.timeout; }

    void close() {
        Error ignored;
        ignored = socket().close(ignored);
    }

    void read_request() {
        parser_.emplace();
        parser_->header_limit(HttpServer::max_header_bytes);
        parser_->body_limit(HttpServer::max_body_bytes);
        http::async_read_header(
            socket(), buffer_, *parser_,
            [self = shared_from_this()](Error error, std::size_t) { self->read_body(error); });
    }

    void read_body(Error error) {
        // Beast 1.74 forgets its limit on a declared length if it reads on past the header.
        if (error || parser_->is_done()) {
            answer(error);
            return;
        }
        http::async_read(
            socket(), buffer_, *parser_,
            [self = shared_from_this()](Error failure, std::size_t) { self->answer(failure); });
    }

    void answer(Error error) {
        if (error == http::error::header_limit || error == http::error::body_limit ||
            error == http::error::buffer_overflow) {
            ++hub_.over_limit;
            reply(HttpReply::error(413, "the request is too large"), false);
            return;
        }
        if (error) {
            if (error.category() == make_error_code(http::error::bad_method).category() &&
                error != http::error::end_of_stream) {
                reply(HttpReply::error(400, "this is not an HTTP request"), false);
            }
            return;
        }
        const auto& request = parser_->get();
        const HttpReply result = route(
            {std::string(request.method_string()), std::string(request.target()),
             std::string(request[http::field::host]), std::string(request[http::field::origin]),
             std::string(request[http::field::authorization]),
             beast::websocket::is_upgrade(request)});
        extend();
        if (result.status == HttpReply::switching_protocols) {
            open_websocket();
        } else {
            reply(result, request.keep_alive());
        }
    }

    /// A route that fails costs its caller the reply, and not everyone the server.
    [[nodiscard]] HttpReply route(const HttpRequest& request) const {
        try {
            return hub_.options.routes(request);
        } catch (const std::exception& error) {
            return {500, "text/plain", std::string(error.what()) + "\n"};
        }
    }

    void reply(const HttpReply& result, bool keep_alive) {
        response_ = {static_cast<http::status>(result.status), 11, result.body};
        response_.set(http::field::content_type, result.content_type);
        response_.set(http::field::cache_control, "no-store");
        response_.set("X-Content-Type-Options", "nosniff");
        for (const auto& [name, value] : result.headers) {
            response_.set(name, value);
        }
        response_.keep_alive(keep_alive);
        response_.prepare_payload();
        if (parser_ && parser_->get().method() == http::verb::head) {
            response_.body().clear();
        }
        http::async_write(socket(), response_,
                          [self = shared_from_this(), keep_alive](Error error, std::size_t) {
                              if (!error && keep_alive) {
                                  self->extend();
                                  self->read_request();
                              }
                          });
    }

    void open_websocket() {
        Error ignored;
        ignored = socket().set_option(tcp::no_delay(true), ignored);
        websocket_.binary(true);
        websocket_.auto_fragment(false);
        websocket_.read_message_max(netcode::max_packet_bytes);
        websocket_.async_accept(parser_->get(), [self = shared_from_this()](Error error) {
            if (!error) {
                Hub& hub = self->hub_;
                do {
                    hub.last_channel = std::max(hub.last_channel + 1, HttpServer::first_channel);
                } while (!hub.channels.emplace(hub.last_channel, self.get()).second);
                self->channel_ = hub.last_channel;
                self->read_frame();
            }
        });
    }

    void read_frame() {
        buffer_.clear();
        websocket_.async_read(buffer_, [self = shared_from_this()](Error error, std::size_t) {
            if (error) {
                self->hub_.over_limit += error == beast::websocket::error::message_too_big ? 1 : 0;
                self->close();
                return;
            }
            self->hand_over();
            self->read_frame();
        });
    }

    void hand_over() {
        const std::scoped_lock lock(hub_.mutex);
        queued_in_ = std::exchange(drains_seen_, hub_.drains) == hub_.drains ? queued_in_ + 1 : 1;
        if (queued_in_ > HttpServer::max_queued_in) {
            ++hub_.over_limit;
        } else {
            hub_.arrived.push_back({channel_, beast::buffers_to_string(buffer_.data())});
        }
    }

    void write_frame() {
        websocket_.async_write(asio::buffer(outgoing_.front()),
                               [self = shared_from_this()](Error error, std::size_t) {
                                   if (!error) {
                                       self->extend();
                                       self->outgoing_.pop_front();
                                       if (!self->outgoing_.empty()) {
                                           self->write_frame();
                                       }
                                   }
                               });
    }

    Hub& hub_;
    beast::websocket::stream<tcp::socket, false> websocket_;
    asio::steady_timer deadline_;
    std::chrono::steady_clock::time_point expires_;
    beast::flat_buffer buffer_{2 * HttpServer::max_header_bytes};
    std::optional<http::request_parser<http::string_body>> parser_;
    http::response<http::string_body> response_;
    std::uint32_t channel_ = 0;
    std::deque<std::string> outgoing_;
    std::size_t queued_in_ = 0;
    std::uint64_t drains_seen_ = 0;
};

}  // namespace

struct HttpServer::State {
    void accept() {
        acceptor.async_accept([this](Error error, tcp::socket socket) {
            if (!error) {
                std::make_shared<HttpConnection>(hub, std::move(socket))->start();
                accept();
                return;
            }
            // Out of descriptors, most likely; trying again at once would only spin.
            ++hub.over_limit;
            pause.expires_after(std::chrono::milliseconds(50));
            pause.async_wait([this](Error) { accept(); });
        });
    }

    Hub hub;
    std::vector<QueuedDatagram> drained;
    std::vector<std::vector<QueuedDatagram>> unsent;
    std::atomic<std::size_t> in_transit = 0;
    asio::io_context context{1};
    tcp::acceptor acceptor{context};
    asio::steady_timer pause{context};
    std::jthread thread;
};

HttpServer::HttpServer(HttpOptions options) : state_(std::make_unique<State>()) {
    const tcp::endpoint endpoint(asio::ip::make_address(options.address.host()),
                                 options.address.port);
    tcp::acceptor& acceptor = state_->acceptor;
    try {
        acceptor.open(endpoint.protocol());
        acceptor.set_option(tcp::acceptor::reuse_address(true));
        if (endpoint.address().is_v6()) {
            acceptor.set_option(asio::ip::v6_only(false));
        }
        acceptor.bind(endpoint);
        acceptor.listen();
    } catch (const boost::system::system_error& error) {
        throw_bind_error(options.address, options.port_setting, error.code().value());
    }
    state_->unsent.resize(options.parts);
    state_->hub.options = std::move(options);
}

HttpServer::~HttpServer() {
    asio::post(state_->context, [state = state_.get()] {
        const int linger_ms = state->hub.channels.empty() ? 0 : 200;
        const auto timer = std::make_shared<asio::steady_timer>(
            state->context, std::chrono::milliseconds(linger_ms));
        timer->async_wait([state, timer](Error) { state->context.stop(); });
    });
}

void HttpServer::start() {
    state_->accept();
    state_->thread = std::jthread([state = state_.get()] { state->context.run(); });
}

std::uint16_t HttpServer::port() const {
    return state_->acceptor.local_endpoint().port();
}

void HttpServer::drain(std::vector<core::Datagram>& out) {
    state_->drained.clear();
    {
        const std::scoped_lock lock(state_->hub.mutex);
        state_->drained.swap(state_->hub.arrived);
        ++state_->hub.drains;
    }
    for (const QueuedDatagram& frame : state_->drained) {
        out.push_back(
            {{.channel = frame.channel},
             {reinterpret_cast<const std::uint8_t*>(frame.bytes.data()), frame.bytes.size()}});
    }
}

void HttpServer::send(std::size_t part, const core::Datagram& datagram) {
    state_->unsent[part].push_back(
        {datagram.peer.channel, {datagram.bytes.begin(), datagram.bytes.end()}});
}

void HttpServer::flush(std::size_t part) {
    std::vector<QueuedDatagram> frames = std::exchange(state_->unsent[part], {});
    if (frames.empty() || state_->in_transit >= max_batches_in_transit * state_->unsent.size()) {
        state_->hub.over_limit += frames.size();
        return;
    }
    ++state_->in_transit;
    asio::post(state_->context, [state = state_.get(), batch = std::move(frames)]() mutable {
        --state->in_transit;
        for (QueuedDatagram& frame : batch) {
            if (const auto open = state->hub.channels.find(frame.channel);
                open != state->hub.channels.end()) {
                open->second->send(std::move(frame.bytes));
            }
        }
    });
}

std::uint64_t HttpServer::over_limit() const {
    return state_->hub.over_limit;
}

}  // namespace ambit::net
