#include "server/net/http_server.hpp"

#include "server/base/assert.hpp"
#include "server/net/bind_error.hpp"
#include "server/net/websocket/websocket_transport.hpp"

#include <utility>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>

#include <atomic>
#include <thread>

namespace ambit::net {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::ip::tcp;
using Error = boost::system::error_code;

namespace {

/// What the connections share with the server.
struct Hub {
    [[nodiscard]] bool is_over_full() const {
        const std::size_t upgraded =
            options.websockets != nullptr ? options.websockets->open_count() : 0;
        return connections + upgraded > options.max_connections;
    }

    HttpOptions options;
    std::size_t connections = 0;
    std::atomic<std::uint64_t> over_limit = 0;
};

/// One TCP connection: requests and replies in turn, until it closes or becomes a WebSocket.
class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
public:
    HttpConnection(Hub& hub, tcp::socket socket)
        : hub_(hub), socket_(std::move(socket)), deadline_(socket_.get_executor()) {
        ++hub_.connections;
    }
    HttpConnection(const HttpConnection&) = delete;
    HttpConnection& operator=(const HttpConnection&) = delete;
    ~HttpConnection() { --hub_.connections; }

    void start() {
        extend();
        watch();
        if (hub_.is_over_full()) {
            ++hub_.over_limit;
            reply(HttpReply::error(503, "too many connections; try again soon"), false);
        } else {
            read_request();
        }
    }

private:
    void watch() {
        deadline_.expires_at(expires_);
        deadline_.async_wait([weak = weak_from_this()](Error) {
            if (const auto self = weak.lock();
                self && self->expires_ > std::chrono::steady_clock::now()) {
                self->watch();
            } else if (self) {
                // One that was merely idle has broken no limit.
                const bool is_midway =
                    self->buffer_.size() != 0 || (self->parser_ && self->parser_->got_some());
                self->hub_.over_limit += is_midway ? 1 : 0;
                self->close();
            }
        });
    }

    void extend() { expires_ = std::chrono::steady_clock::now() + hub_.options.timeout; }

    void close() {
        Error ignored;
        ignored = socket_.close(ignored);
    }

    void read_request() {
        parser_.emplace();
        parser_->header_limit(HttpServer::max_header_bytes);
        parser_->body_limit(HttpServer::max_body_bytes);
        http::async_read_header(
            socket_, buffer_, *parser_,
            [self = shared_from_this()](Error error, std::size_t) { self->read_body(error); });
    }

    void read_body(Error error) {
        // Beast 1.74 forgets its limit on a declared length if it reads on past the header.
        if (error || parser_->is_done()) {
            answer(error);
            return;
        }
        http::async_read(
            socket_, buffer_, *parser_,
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
        http::async_write(socket_, response_,
                          [self = shared_from_this(), keep_alive](Error error, std::size_t) {
                              if (!error && keep_alive) {
                                  self->extend();
                                  self->read_request();
                              }
                          });
    }

    void open_websocket() {
        AMBIT_ASSERT(hub_.options.websockets != nullptr);
        const auto upgrade =
            std::make_shared<beast::websocket::stream<tcp::socket&, false>>(socket_);
        upgrade->async_accept(parser_->get(), [self = shared_from_this(), upgrade](Error error) {
            if (!error) {
                self->hand_over();
            }
        });
    }

    /// Releasing the socket takes it out of this thread's epoll, which every message would wake.
    void hand_over() {
        Error error;
        const int descriptor = socket_.release(error);
        if (!error) {
            hub_.options.websockets->adopt(tcp_stream(descriptor));
        }
    }

    Hub& hub_;
    tcp::socket socket_;
    asio::steady_timer deadline_;
    std::chrono::steady_clock::time_point expires_;
    beast::flat_buffer buffer_{2 * HttpServer::max_header_bytes};
    std::optional<http::request_parser<http::string_body>> parser_;
    http::response<http::string_body> response_;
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
    state_->hub.options = std::move(options);
}

HttpServer::~HttpServer() {
    state_->context.stop();
}

void HttpServer::start() {
    state_->accept();
    state_->thread = std::jthread([state = state_.get()] { state->context.run(); });
}

std::uint16_t HttpServer::port() const {
    return state_->acceptor.local_endpoint().port();
}

std::uint64_t HttpServer::over_limit() const {
    return state_->hub.over_limit;
}

}  // namespace ambit::net
