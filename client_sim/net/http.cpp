#include "client_sim/net/http_common.hpp"
#include "client_sim/net/network_state.hpp"

#include <boost/asio/connect.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>

// The parts of `Network` that make HTTP requests.

namespace ambit {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::ip::tcp;
using client_net::Error;

namespace {

class Exchange : public std::enable_shared_from_this<Exchange> {
public:
    static constexpr std::size_t max_reply_bytes = 65536;

    Exchange(asio::io_context& context, Url url, Network::Answer answer)
        : url_(std::move(url)),
          answer_(std::move(answer)),
          resolver_(context),
          socket_(context),
          deadline_(context) {}

    void start(http::verb method) {
        request_ = {method, url_.rest, 11};
        request_.set(http::field::host, url_.authority);
        request_.keep_alive(false);
        request_.prepare_payload();
        response_.body_limit(max_reply_bytes);
        deadline_.expires_after(std::chrono::seconds(10));
        deadline_.async_wait(
            [self = shared_from_this()](Error) { self->finish(asio::error::timed_out); });
        resolver_.async_resolve(
            url_.host, std::to_string(url_.port.value_or(80)), tcp::resolver::numeric_service,
            [self = shared_from_this()](Error error, const tcp::resolver::results_type& found) {
                self->connect(error, found);
            });
    }

private:
    void connect(Error error, const tcp::resolver::results_type& found) {
        if (error || !answer_) {
            finish(error);
            return;
        }
        asio::async_connect(socket_, found,
                            [self = shared_from_this()](Error failure, const tcp::endpoint&) {
                                self->write(failure);
                            });
    }

    void write(Error error) {
        if (error) {
            finish(error);
            return;
        }
        http::async_write(socket_, request_, [self = shared_from_this()](Error, std::size_t) {
            http::async_read_header(
                self->socket_, self->buffer_, self->response_,
                [self](Error failure, std::size_t) { self->read_body(failure); });
        });
    }

    void read_body(Error error) {
        // Beast 1.74 forgets its limit on a declared length if it reads on past the header.
        if (error || response_.is_done()) {
            finish(error);
            return;
        }
        http::async_read(
            socket_, buffer_, response_,
            [self = shared_from_this()](Error failure, std::size_t) { self->finish(failure); });
    }

    void finish(Error error) {
        const Network::Answer answer = std::exchange(answer_, nullptr);
        if (!answer) {
            return;
        }
        deadline_.cancel();
        Error ignored;
        ignored = socket_.close(ignored);
        // The status says more than a fault in the rest of the reply. It is 200 until one is read.
        if (const auto& response = response_.get(); response.result() != http::status::ok) {
            answer({}, client_net::describe_refusal(url_, response));
        } else if (error) {
            answer({}, client_net::describe_failure(url_, error));
        } else {
            answer(response.body(), {});
        }
    }

    Url url_;
    Network::Answer answer_;
    tcp::resolver resolver_;
    tcp::socket socket_;
    asio::steady_timer deadline_;
    beast::flat_buffer buffer_{max_reply_bytes};
    http::request<http::empty_body> request_;
    http::response_parser<http::string_body> response_;
};

}  // namespace

void Network::join(const std::string& server, Answer answer) {
    const auto take_token = [server, answer = std::move(answer)](
                                const std::optional<std::string>& body, const std::string& error) {
        const auto token = body ? client_net::member_of(*body, "token") : std::nullopt;
        answer(token, body && !token ? server + " is not an Ambit server's players' port" : error);
    };
    std::make_shared<Exchange>(state_->context, client_net::route_url(server, "/join"), take_token)
        ->start(http::verb::post);
}

void Network::health(const std::string& server, Answer answer) {
    std::make_shared<Exchange>(state_->context, client_net::route_url(server, "/healthz"),
                               std::move(answer))
        ->start(http::verb::get);
}

}  // namespace ambit
