#include "server/net/serve.hpp"

#include "proto/tokens/tokens.hpp"
#include "server/core/notices.hpp"
#include "server/core/server_core.hpp"
#include "server/inspector/page/page_server.hpp"
#include "server/net/http_server.hpp"
#include "server/net/process.hpp"
#include "server/net/report.hpp"
#include "server/net/routes.hpp"
#include "server/net/thread_pool.hpp"
#include "server/net/tick_schedule.hpp"
#include "server/net/udp_socket.hpp"
#include "server/net/websocket/websocket_transport.hpp"

#include <utility>

#include <fmt/format.h>
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

#include <fstream>

namespace ambit::net {

namespace asio = boost::asio;
using netcode::Address;

namespace {

void tell(const std::string& line) {
    std::fputs((line + "\n").c_str(), stderr);
}

/// A pipe that nobody reads must cost lines, not the tick.
void tell_if_heard(const std::string& line) {
    if (can_write_errors()) {
        tell(line);
    }
}

Address bound(const std::string& host, std::uint16_t port) {
    return *Address::parse(host, port);
}

/// Sends each datagram the way that its client came.
class Ways final : public core::Transport {
public:
    Ways(Transport& udp, Transport& websockets) : udp_(udp), websockets_(websockets) {}

    void send(std::size_t part, const core::Datagram& datagram) override {
        static_assert(UdpSocket::channels == WebSocketTransport::first_channel);
        (datagram.peer.channel < UdpSocket::channels ? udp_ : websockets_).send(part, datagram);
    }

    void flush(std::size_t part) override {
        udp_.flush(part);
        websockets_.flush(part);
    }

private:
    Transport& udp_;
    Transport& websockets_;
};

class Server {
public:
    Server(Game& game, const Settings& settings, const ServeOptions& options)
        : settings_(settings),
          options_(options),
          key_(settings.auth.key_file.empty() ? netcode::random_key()
                                              : protocol::read_key_file(settings.auth.key_file)),
          workers_(*settings.server.threads),
          udp_(bound(settings.net.bind, settings.net.udp_port), workers_),
          addresses_(protocol::parse_addresses(settings.net.public_address, udp_.port())),
          websockets_(workers_),
          players_({bound(settings.net.bind, settings.net.http_port), "net.http_port",
                    settings.net.max_http_connections,
                    player_routes(settings, key_, addresses_, board_), &websockets_}),
          ways_(udp_, websockets_) {
        // Every port is bound before the core makes a folder for a run that could not start.
        admin_.emplace(
            HttpOptions{bound(settings.admin.bind, settings.admin.port), "admin.port", 64,
                        [this](const HttpRequest& request) { return admin_routes_(request); }});
        read_admin_token(settings);
        core_.emplace(game, settings,
                      core::CoreOptions{key_, addresses_, std::chrono::system_clock::now(), 1,
                                        options.settings_toml, steady_seconds, tell_if_heard},
                      ways_, workers_);
        const auto page = settings.recording.enabled
                              ? std::make_shared<inspector::PageServer>(*core_->journal())
                              : nullptr;
        admin_routes_ = admin_routes(settings, page, &board_);
    }

    void run() {
        signals_.async_wait([this](boost::system::error_code, int) { stop(); });
        players_.start();
        admin_->start();
        announce();
        if (options_.on_listening) {
            options_.on_listening(players_.port(), admin_->port());
        }
        const double start = steady_seconds();
        TickSchedule schedule(start, settings_.server.tick_rate,
                              settings_.server.max_catch_up_ticks);
        while (!core_->has_stopped()) {
            wait_until(schedule.due());
            if (options_.duration_s && schedule.due() - start >= *options_.duration_s) {
                stop();
            }
            tick(schedule);
        }
        tell_if_heard("stopped: " + report_.summary());
        tell_of_caps();
    }

    [[nodiscard]] const Report& report() const { return report_; }

private:
    void announce() {
        tell(fmt::format("players http://{}  udp {}",
                         bound(settings_.net.bind, players_.port()).to_string(),
                         bound(settings_.net.bind, udp_.port()).to_string()));
        for (const Address& address : addresses_) {
            if (address != bound(settings_.net.bind, udp_.port())) {
                tell("public " + address.to_string());
            }
        }
        tell("inspector http://" + bound(settings_.admin.bind, admin_->port()).to_string());
        if (const Journal* journal = core_->journal()) {
            tell("logs " + journal->folder().string());
        }
        if (!*settings_.auth.guests && settings_.auth.key_file.empty()) {
            tell(
                "warning: nobody can join; set auth.key_file for a backend's tokens, or "
                "auth.guests=true");
        }
        if (udp_.buffer_bytes() < UdpSocket::wanted_buffer_bytes) {
            tell(
                fmt::format("warning: the kernel allows a UDP buffer of only {0} KiB, so datagrams "
                            "will be lost beyond about {0} clients; run `sysctl -w "
                            "net.core.rmem_max={1} net.core.wmem_max={1}`",
                            udp_.buffer_bytes() / 1024, UdpSocket::wanted_buffer_bytes));
        }
    }

    void wait_until(double due) {
        using Clock = std::chrono::steady_clock;
        bool reached = false;
        timer_.expires_at(Clock::time_point(
            std::chrono::ceil<Clock::duration>(std::chrono::duration<double>(due))));
        timer_.async_wait([&](boost::system::error_code) { reached = true; });
        context_.restart();
        while (!reached) {
            context_.run_one();
        }
    }

    void stop() {
        core_->begin_stop();
        status_.stopping = true;
    }

    void tick(TickSchedule& schedule) {
        const double began = steady_seconds();
        udp_.drain(datagrams_);
        websockets_.drain(datagrams_);
        core_->tick(datagrams_, {began, std::chrono::system_clock::now()});
        const double ended = steady_seconds();
        const double busy_s = ended - began;
        const double period_s = 1.0 / settings_.server.tick_rate;

        ++status_.ticks;
        status_.late_ticks += ended > schedule.due() + period_s && !status_.stopping ? 1 : 0;
        status_.busy_s += busy_s;
        const auto& bounds = ServerStatus::tick_bounds;
        ++status_.tick_buckets[std::lower_bound(bounds.begin(), bounds.end(), busy_s) -
                               bounds.begin()];
        if (const std::uint64_t skipped = schedule.advance(ended);
            skipped != 0 && !status_.stopping) {
            status_.skipped_ticks += skipped;
            notices_.say("stall",
                         fmt::format("the server fell behind, and gave up {} ticks", skipped),
                         ended);
        }
        core_->note_load(busy_s / period_s, ended);
        publish(ended);
        report_.note_tick(status_, busy_s, cpu_seconds());
    }

    void publish(double now) {
        status_.last_tick = std::chrono::steady_clock::now();
        status_.clients = core_->clients_playing();
        status_.entities = core_->entity_count();
        status_.overload = core_->overload();
        status_.counters = core_->counters();
        const auto follow = [&](std::uint64_t& count, std::uint64_t latest, const char* line) {
            if (std::exchange(count, latest) != latest) {
                notices_.say(line, line, now);
            }
        };
        follow(status_.http_over_limit,
               players_.over_limit() + websockets_.over_limit() + admin_->over_limit(),
               "turned away HTTP or WebSocket traffic that was over a limit");
        follow(status_.udp_lost_in, udp_.lost_in(),
               "the kernel dropped datagrams before the tick could read them");
        follow(status_.udp_lost_out, udp_.lost_out(), "the kernel would not send some datagrams");
        if (const Journal* journal = core_->journal()) {
            const JournalStatus before = std::exchange(status_.journal, journal->status());
            if (status_.journal.write_errors != before.write_errors) {
                notices_.say("disk", "the log is losing lines: " + status_.journal.last_error, now);
            } else if (status_.journal.gaps != before.gaps) {
                notices_.say("gap", "the disk cannot keep up, so the log has a gap", now);
            }
        }
        if (status_.ticks % (3600 * settings_.server.tick_rate) ==
            60 * settings_.server.tick_rate) {
            tell_of_caps();
        }
        board_.post(status_);
    }

    void tell_of_caps() const {
        const auto tell_of = [](const char* file, std::optional<double> hours, double cap_mb) {
            if (hours) {
                tell_if_heard(fmt::format("at this rate, the {}'s {:g} MB hold {:.1f} hours", file,
                                          cap_mb, *hours));
            }
        };
        tell_of("log", status_.journal.log_hours, settings_.log.max_total_mb);
        tell_of("recording", status_.journal.recording_hours, settings_.recording.max_total_mb);
    }

    const Settings& settings_;
    const ServeOptions& options_;
    asio::io_context context_{1};
    asio::signal_set signals_{context_, SIGINT, SIGTERM};
    asio::steady_timer timer_{context_};
    core::Notices notices_{tell_if_heard};
    ServerStatus status_;
    StatusBoard board_;
    Report report_;
    netcode::Key key_;
    ThreadPool workers_;
    UdpSocket udp_;
    std::vector<Address> addresses_;
    WebSocketTransport websockets_;
    HttpServer players_;
    Ways ways_;
    std::optional<core::ServerCore> core_;
    HttpRoutes admin_routes_;
    /// Last, since its thread reads the core's journal.
    std::optional<HttpServer> admin_;
    std::vector<core::Datagram> datagrams_;
};

}  // namespace

void serve(Game& game, const Settings& settings, const ServeOptions& options) {
    raise_descriptor_limit();
    // A closed pipe or a limit on file size must cost lines, not the run.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    const bool reports = !options.report_file.empty();
    if (reports && !std::ofstream(options.report_file, std::ios::app)) {
        throw std::invalid_argument("cannot write the report to " + options.report_file.string());
    }
    Server server(game, settings, options);
    try {
        server.run();
    } catch (const std::invalid_argument& error) {
        // From here on it is the game that is at fault, and not how the program was started.
        throw std::runtime_error(std::string("the game made a bad call: ") + error.what());
    }
    if (reports && !(std::ofstream(options.report_file)
                     << server.report().json(peak_rss_mb()) << std::flush)) {
        throw std::runtime_error("cannot write the report to " + options.report_file.string());
    }
}

void serve_recording(const std::filesystem::path& folder, const Settings& settings) {
    asio::io_context context;
    asio::signal_set signals(context, SIGINT, SIGTERM);
    HttpServer server(
        {bound(settings.admin.bind, settings.admin.port), "admin.port", 64,
         admin_routes(settings, std::make_shared<inspector::PageServer>(folder), nullptr)});
    server.start();
    tell("inspector http://" + bound(settings.admin.bind, server.port()).to_string());
    signals.async_wait([](boost::system::error_code, int) {});
    context.run();
}

}  // namespace ambit::net
