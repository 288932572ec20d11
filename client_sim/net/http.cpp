#include "client_sim/net/network_state.hpp"
#include "proto/netcode/packet.hpp"
#include "proto/url/url.hpp"
#include "server/base/limit.hpp"

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>
#include <nlohmann/json.hpp>

#include <deque>

// The parts of `Network` that speak HTTP and WebSocket.

namespace ambit {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::ip::tcp;
using Error = boost::system::error_code;

namespace {

/// The scheme may be left out.
Url server_url(const std::string& text) {
    Limit{2048, "bytes in a server's address"}.check(text.size());
    const bool has_scheme = text.find("://") != std::string::npos;
    const std::optional<Url> url = Url::parse(has_scheme ? text : "http://" + text);
    if (url && url->scheme == "https") {
        throw std::invalid_argument("this client has no TLS, so it cannot reach " + text +
                                    "; name the server's own port, with http://");
    }
    if (!url || url->scheme != "http" || !(url->rest.empty() || url->rest == "/")) {
        throw std::invalid_argument("\"" + text +
                                    "\" is not a server's address, such as http://127.0.0.1:7780");
    }
    return *url;
}

/// Resolves and connects, and then calls `then(error)`, which must keep both alive.
void dial(tcp::resolver& resolver, tcp::socket& socket, const Url& url,
          std::function<void(Error)> then) {
    resolver.async_resolve(
        url.host, std::to_string(url.port.value_or(80)), tcp::resolver::numeric_service,
        [&socket, then = std::move(then)](Error error, const tcp::resolver::results_type& found) {
            if (error) {
                then(error);
                return;
            }
            asio::async_connect(socket, found,
                                [then](Error failure, const tcp::endpoint&) { then(failure); });
        });
}

/// A string member of a JSON object, if the text is one and has it.
std::optional<std::string> member_of(const std::string& text, const char* name) {
    const nlohmann::json json = nlohmann::json::parse(text, nullptr, false);
    if (json.is_object() && json.contains(name) && json[name].is_string()) {
        return json[name].get<std::string>();
    }
    return std::nullopt;
}

class Exchange : public std::enable_shared_from_this<Exchange> {
public:
    Exchange(asio::io_context& context, const std::string& server, Network::Answer answer)
        : url_(server_url(server)),
          answer_(std::move(answer)),
          resolver_(context),
          socket_(context),
          deadline_(context) {}

    void start(http::verb method, const char* target) {
        request_ = {method, target, 11};
        request_.set(http::field::host, url_.authority);
        request_.keep_alive(false);
        request_.prepare_payload();
        response_.body_limit(65536);
        deadline_.expires_after(std::chrono::seconds(10));
        deadline_.async_wait(
            [self = shared_from_this()](Error) { self->finish(asio::error::timed_out); });
        dial(resolver_, socket_, url_,
             [self = shared_from_this()](Error error) { self->write(error); });
    }

private:
    void write(Error error) {
        if (error) {
            finish(error);
            return;
        }
        http::async_write(socket_, request_, [self = shared_from_this()](Error, std::size_t) {
            http::async_read(self->socket_, self->buffer_, self->response_,
                             [self](Error failure, std::size_t) { self->finish(failure); });
        });
    }

    void finish(Error error) {
        const Network::Answer answer = std::exchange(answer_, nullptr);
        if (!answer) {
            return;
        }
        deadline_.cancel();
        Error ignored;
        ignored = socket_.close(ignored);
        const std::string server = "http://" + url_.authority;
        if (error) {
            answer({}, "cannot reach a server at " + server + " (" + error.message() + ")");
        } else if (const auto& response = response_.get(); response.result() != http::status::ok) {
            answer({}, server + " answered " + std::to_string(response.result_int()) + ": " +
                           member_of(response.body(), "error")
                               .value_or("it is not an Ambit server's players' port"));
        } else {
            answer(response.body(), {});
        }
    }

    Url url_;
    Network::Answer answer_;
    tcp::resolver resolver_;
    tcp::socket socket_;
    asio::steady_timer deadline_;
    beast::flat_buffer buffer_;
    http::request<http::empty_body> request_;
    http::response_parser<http::string_body> response_;
};

class WebSocket : public std::enable_shared_from_this<WebSocket> {
public:
    static constexpr std::size_t max_queued = 128;

    WebSocket(asio::io_context& context, const std::string& server, Channel::Receiver receiver)
        : url_(server_url(server)),
          receiver_(std::move(receiver)),
          resolver_(context),
          stream_(context) {}

    void start() {
        stream_.binary(true);
        stream_.read_message_max(netcode::max_packet_bytes);
        dial(resolver_, stream_.next_layer(), url_, [self = shared_from_this()](Error error) {
            if (!error && !self->stream_.next_layer().set_option(tcp::no_delay(true), error)) {
                self->stream_.async_handshake(self->url_.authority, "/play", [self](Error failure) {
                    if (!failure) {
                        self->read();
                        self->write_next();
                    }
                });
            }
        });
    }

    void send(std::span<const std::uint8_t> datagram) {
        if (queue_.size() < max_queued) {
            queue_.emplace_back(datagram.begin(), datagram.end());
        }
        if (!busy_) {
            write_next();
        }
    }

    /// Lets what is queued leave first, since that may be a goodbye.
    void close() {
        receiver_ = nullptr;
        if (!busy_ || !stream_.is_open()) {
            Error ignored;
            ignored = stream_.next_layer().close(ignored);
        }
    }

private:
    void read() {
        buffer_.clear();
        stream_.async_read(buffer_, [self = shared_from_this()](Error error, std::size_t size) {
            if (const Channel::Receiver receiver = self->receiver_; !error && receiver) {
                receiver({static_cast<const std::uint8_t*>(self->buffer_.data().data()), size});
                self->read();
            }
        });
    }

    void write_next() {
        busy_ = !queue_.empty();
        if (busy_) {
            stream_.async_write(asio::buffer(queue_.front()),
                                [self = shared_from_this()](Error error, std::size_t) {
                                    if (!error) {
                                        self->queue_.pop_front();
                                        self->write_next();
                                    }
                                });
        } else if (!receiver_) {
            close();
        }
    }

    Url url_;
    Channel::Receiver receiver_;
    tcp::resolver resolver_;
    beast::websocket::stream<tcp::socket, false> stream_;
    beast::flat_buffer buffer_;
    std::deque<std::vector<std::uint8_t>> queue_;
    /// Until the handshake is done, and while a write is under way.
    bool busy_ = true;
};

class WebSocketChannel final : public Channel {
public:
    explicit WebSocketChannel(std::shared_ptr<WebSocket> socket) : socket_(std::move(socket)) {
        socket_->start();
    }
    WebSocketChannel(const WebSocketChannel&) = delete;
    WebSocketChannel& operator=(const WebSocketChannel&) = delete;
    ~WebSocketChannel() override { socket_->close(); }

    void send(std::span<const std::uint8_t> datagram, const Endpoint& /*to*/) override {
        socket_->send(datagram);
    }

private:
    std::shared_ptr<WebSocket> socket_;
};

}  // namespace

void Network::join(const std::string& server, Answer answer) {
    const auto take_token = [server, answer = std::move(answer)](
                                const std::optional<std::string>& body, const std::string& error) {
        const std::optional<std::string> token = body ? member_of(*body, "token") : std::nullopt;
        answer(token, body && !token ? server + " is not an Ambit server's players' port" : error);
    };
    std::make_shared<Exchange>(state_->context, server, take_token)
        ->start(http::verb::post, "/join");
}

void Network::health(const std::string& server, Answer answer) {
    std::make_shared<Exchange>(state_->context, server, std::move(answer))
        ->start(http::verb::get, "/healthz");
}

std::unique_ptr<Channel> Network::open_websocket(const std::string& server,
                                                 Channel::Receiver receiver) {
    return std::make_unique<WebSocketChannel>(
        std::make_shared<WebSocket>(state_->context, server, std::move(receiver)));
}

}  // namespace ambit
