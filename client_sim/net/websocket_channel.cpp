#include "client_sim/net/network_state.hpp"
#include "client_sim/net/switchboard.hpp"
#include "proto/netcode/packet.hpp"
#include "proto/web/requests.hpp"

#include <boost/beast/core.hpp>
#include <boost/beast/websocket.hpp>

#include <deque>

namespace ambit {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace websocket = beast::websocket;
using asio::ip::tcp;
using web::Error;
using Clock = std::chrono::steady_clock;

namespace {

/// The least time from one dial to the next, so that a server that is down is not flooded.
constexpr std::chrono::seconds redial_pause(1);
/// TCP takes minutes to notice that a path has gone, and backs off for as long after an outage.
constexpr std::chrono::seconds max_silence(3);
constexpr std::chrono::seconds handshake_timeout(10);

struct ClosableStream : web::Stream {
    using Stream::Stream;

    /// Beast finds this by its name.
    template <class Handler>
    friend void async_teardown(beast::role_type role, ClosableStream& stream, Handler&& handler) {
        websocket::async_teardown(role, stream.socket(), std::forward<Handler>(handler));
    }
};

/// One connection, from its dial to its end. It outlives its channel while it has work pending.
class WebSocketLink : public std::enable_shared_from_this<WebSocketLink> {
public:
    static constexpr std::size_t max_queued = 128;

    /// `failure` is that of the link before, which stands until this one opens or fails.
    WebSocketLink(asio::io_context& context, Url url, web::SharedTls tls,
                  Channel::Receiver receiver, std::string failure)
        : url_(std::move(url)),
          tls_(std::move(tls)),
          receiver_(std::move(receiver)),
          failure_(std::move(failure)),
          resolver_(context),
          stream_(tcp::socket(context)) {}

    void dial() {
        stream_.binary(true);
        stream_.read_message_max(netcode::max_packet_bytes);
        stream_.set_option(websocket::stream_base::timeout{handshake_timeout,
                                                           websocket::stream_base::none(), false});
        resolver_.async_resolve(
            url_.host, web::port_of(url_), tcp::resolver::numeric_service,
            [self = shared_from_this()](Error error, const tcp::resolver::results_type& found) {
                if (self->advance(error, Stage::dialling)) {
                    self->connect(found);
                }
            });
    }

    void send(std::span<const std::uint8_t> datagram) {
        if (stage_ != Stage::ended && queue_.size() < max_queued) {
            queue_.emplace_back(datagram.begin(), datagram.end());
            if (stage_ == Stage::open && queue_.size() == 1) {
                write_next();
            }
        }
    }

    /// Lets what is queued leave first, since that may be a goodbye.
    void close() {
        receiver_ = nullptr;
        if (stage_ != Stage::open || queue_.empty()) {
            end({});
        }
    }

    /// A slow name lookup is left to finish, since another would be no quicker.
    void end_if_silent() {
        if (stage_ != Stage::resolving && Clock::now() - last_heard_ >= max_silence) {
            end(describe(asio::error::timed_out));
        }
    }

    [[nodiscard]] bool has_ended() const { return stage_ == Stage::ended; }
    [[nodiscard]] const std::string& failure() const { return failure_; }

private:
    enum class Stage { resolving, dialling, open, ended };

    /// Takes the result of a step that heard from the far end. False if the link has ended.
    bool advance(Error error, Stage next) {
        if (error) {
            end(describe(error));
        }
        if (stage_ == Stage::ended) {
            return false;
        }
        stage_ = next;
        last_heard_ = Clock::now();
        return true;
    }

    void end(std::string failure) {
        if (std::exchange(stage_, Stage::ended) != Stage::ended) {
            failure_ = std::move(failure);
            stream_.next_layer().close();
        }
    }

    [[nodiscard]] std::string describe(Error error) const {
        const std::string url = web::text_of(url_);
        if (stage_ == Stage::open) {
            return "lost the WebSocket to " + url + " (" +
                   (error == websocket::error::closed ? "the server closed it" : error.message()) +
                   ")";
        }
        if (error == websocket::error::upgrade_declined) {
            // We asked for an upgrade, so something on the way has dropped the header.
            const bool was_stripped = response_.result() == beast::http::status::upgrade_required;
            return "the WebSocket was refused: " + web::describe_refusal(url_, response_) +
                   (was_stripped ? "; a proxy must pass on the Upgrade and Connection headers"
                                 : "");
        }
        if (error == websocket::condition::handshake_failed) {
            return url + " sent a bad reply to the WebSocket upgrade (" + error.message() + ")";
        }
        return web::describe_failure(url_, error, stream_.next_layer());
    }

    void connect(const tcp::resolver::results_type& found) {
        stream_.next_layer().connect(found, url_, tls_, [self = shared_from_this()](Error error) {
            if (self->advance(error, Stage::dialling)) {
                self->upgrade();
            }
        });
    }

    void upgrade() {
        // If Beast 1.74 gets part of a reply's body in the same read as its header, it allocates
        // whatever length the header declares.
        stream_.next_layer().read_limit = 1;
        stream_.async_handshake(response_, url_.authority, url_.rest,
                                [self = shared_from_this()](Error error) {
                                    if (self->advance(error, Stage::open)) {
                                        self->stream_.next_layer().read_limit = SIZE_MAX;
                                        self->failure_.clear();
                                        self->response_ = {};
                                        self->read();
                                        self->write_next();
                                    }
                                });
    }

    void read() {
        buffer_.clear();
        stream_.async_read(buffer_, [self = shared_from_this()](Error error, std::size_t size) {
            // A copy, since the receiver may destroy the channel.
            if (const Channel::Receiver receiver = self->receiver_;
                self->advance(error, Stage::open) && receiver) {
                receiver({static_cast<const std::uint8_t*>(self->buffer_.data().data()), size});
                self->read();
            }
        });
    }

    void write_next() {
        if (queue_.empty()) {
            if (!receiver_) {
                end({});
            }
            return;
        }
        // After a failed write the link is left to its reads, which may yet bring the server's
        // goodbye before they fail too.
        stream_.async_write(asio::buffer(queue_.front()),
                            [self = shared_from_this()](Error error, std::size_t) {
                                if (!error) {
                                    self->queue_.pop_front();
                                    self->write_next();
                                }
                            });
    }

    Url url_;
    web::SharedTls tls_;
    Channel::Receiver receiver_;
    std::string failure_;
    Stage stage_ = Stage::resolving;
    Clock::time_point last_heard_;
    tcp::resolver resolver_;
    websocket::stream<ClosableStream, false> stream_;
    web::HttpResponse response_;
    beast::flat_buffer buffer_;
    /// Once the link is open, the first is being written.
    std::deque<std::vector<std::uint8_t>> queue_;
};

/// To one URL.
class WebSocketChannel final : public Channel {
public:
    WebSocketChannel(asio::io_context& context, Url url, web::SharedTls tls, Receiver receiver)
        : context_(context),
          url_(std::move(url)),
          tls_(std::move(tls)),
          receiver_(std::move(receiver)) {
        dial({});
    }
    WebSocketChannel(const WebSocketChannel&) = delete;
    WebSocketChannel& operator=(const WebSocketChannel&) = delete;
    ~WebSocketChannel() override { link_->close(); }

    void send(std::span<const std::uint8_t> datagram, const Endpoint& /*to*/) override {
        // A new link is a new peer to the server, so only a client that is ready to connect afresh
        // gains by giving up one that may yet recover.
        if (!datagram.empty() &&
            datagram[0] == static_cast<std::uint8_t>(netcode::PacketType::request)) {
            link_->end_if_silent();
        }
        if (link_->has_ended() && Clock::now() - dialled_ >= redial_pause) {
            dial(link_->failure());
        }
        link_->send(datagram);
    }

    [[nodiscard]] std::string failure() const override { return link_->failure(); }

private:
    void dial(std::string failure) {
        dialled_ = Clock::now();
        link_ =
            std::make_shared<WebSocketLink>(context_, url_, tls_, receiver_, std::move(failure));
        link_->dial();
    }

    asio::io_context& context_;
    Url url_;
    web::SharedTls tls_;
    Receiver receiver_;
    Clock::time_point dialled_;
    std::shared_ptr<WebSocketLink> link_;
};

}  // namespace

std::unique_ptr<Channel> Network::open_websocket(const std::string& server,
                                                 Channel::Receiver receiver) {
    auto channel = std::make_unique<Switchboard>(
        [](const Destination& a, const Destination& b) { return a.url == b.url; },
        [&state = *state_, first = web::route_url(server, "/play"),
         receiver = std::move(receiver)](const Destination& to) {
            const Url url = to.url.empty() ? first : web::route_url(to.url, "/play");
            return std::make_unique<WebSocketChannel>(state.context, url, state.tls_for(url),
                                                      receiver);
        });
    // The first dial overlaps the wait for a token.
    channel->select({}, Clock::now());
    return channel;
}

}  // namespace ambit
