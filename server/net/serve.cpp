#include "server/net/serve.hpp"

#include "proto/tokens/tokens.hpp"
#include "server/core/console.hpp"
#include "server/inspector/page/page_server.hpp"
#include "server/net/http/http_server.hpp"
#include "server/net/http/routes.hpp"
#include "server/net/nats/nats_bus.hpp"
#include "server/net/process.hpp"
#include "server/net/report.hpp"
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

constexpr std::size_t max_admin_connections = 64;
/// What players' connections may not use: descriptors for the admin port, for connections that are
/// being turned away, and for files.
constexpr std::size_t reserved_descriptors =
    max_admin_connections + 2 * HttpServer::max_overflow + 128;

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

std::string url_of(const Settings& settings, const std::string& host, std::uint16_t port) {
    return (settings.net.tls_cert_file.empty() ? "http://" : "https://") +
           bound(host, port).to_string();
}

HttpPolicy players_policy(const Access& access) {
    const Settings::Net& net = access.settings.net;
    HttpPolicy policy{access.tls, net.max_http_connections_per_address};
    for (const std::string& proxy : net.trusted_proxies) {
        policy.trusted_proxies.push_back(*Address::parse_host(proxy));
    }
    return policy;
}

HttpOptions admin_options(const AccessBoard& access, HttpRoutes routes) {
    const Settings::Admin admin = access.read()->settings.admin;
    return {.address = bound(admin.bind, admin.port),
            .port_setting = "admin.port",
            .max_connections = max_admin_connections,
            .routes = std::move(routes),
            .policy = [&access] { return HttpPolicy{access.read()->tls}; }};
}

std::size_t room_for_connections(const Settings& settings, std::size_t descriptors) {
    const std::size_t spare = descriptors - std::min(descriptors, reserved_descriptors);
    return std::min<std::size_t>(settings.net.max_http_connections,
                                 std::max(spare, descriptors / 8));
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
    Server(Game& game, settings::Configuration& configuration, const ServeOptions& options)
        : settings_(configuration.settings()),
          options_(options),
          access_(Access::read(settings_)),
          workers_(*settings_.server.threads),
          udp_(bound(settings_.net.bind, settings_.net.udp_port), workers_),
          addresses_(protocol::parse_addresses(settings_.net.public_address, udp_.port())),
          websockets_(workers_),
          players_({.address = bound(settings_.net.bind, settings_.net.http_port),
                    .port_setting = "net.http_port",
                    .max_connections = room_for_connections(settings_, descriptors_),
                    .routes = player_routes(access_, addresses_, board_),
                    .websockets = &websockets_,
                    .policy = [this] { return players_policy(*access_.read()); }}),
          ways_(udp_, websockets_) {
        // Every port is bound before the core makes a folder for a run that could not start.
        admin_.emplace(admin_options(
            access_, [this](const HttpRequest& request) { return admin_routes_(request); }));
        if (!settings_.cluster.nats.empty()) {
            bus_ = connect_to_nats(settings_.cluster, tell_if_heard);
            status_.paused = true;
        }
        status_.latest_utc = std::chrono::system_clock::now();
        core_.emplace(game, settings_,
                      core::CoreOptions{access_.read()->key, addresses_, status_.latest_utc, 1,
                                        configuration.table().to_toml(), steady_seconds,
                                        tell_if_heard, false, bus_.get(), public_url()},
                      ways_, workers_);
        console_.emplace(*core_, configuration, game, [this](const Settings& next, bool rereads) {
            return install(next, rereads);
        });
        const auto page = settings_.recording.enabled
                              ? std::make_shared<inspector::PageServer>(*core_->journal())
                              : std::make_shared<inspector::PageServer>();
        admin_routes_ = admin_routes(access_, page, &board_, &desk_);
        board_.post(status_);
    }
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server() { desk_.close(); }

    void run() {
        await_signal();
        players_.start();
        admin_->start();
        announce();
        if (options_.on_listening) {
            options_.on_listening(players_.port(), admin_->port());
        }
        const double start = first_tick_due();
        TickSchedule schedule(start, settings_.server.tick_rate,
                              settings_.server.max_catch_up_ticks);
        while (!core_->has_stopped()) {
            wait_until(schedule.due());
            if (options_.duration_s && schedule.due() - start >= *options_.duration_s) {
                core_->begin_stop();
            }
            desk_.serve(
                [this](std::span<const std::string> words) { return console_->run(words); });
            tick(schedule);
        }
        tell_if_heard("stopped: " + report_.summary());
        tell_of_caps();
    }

    [[nodiscard]] const Report& report() const { return report_; }
    [[nodiscard]] const std::optional<std::string>& failure() { return core_->guard().failure(); }

private:
    [[nodiscard]] std::string public_url() const {
        return settings_.cluster.public_url.empty()
                   ? url_of(settings_, addresses_[0].host(), players_.port())
                   : settings_.cluster.public_url;
    }

    /// The nodes of a cluster tick together, at whole multiples of a period in UTC.
    double first_tick_due() {
        const double now = steady_seconds();
        const double unix_s =
            std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch())
                .count();
        steady_to_unix_s_ = unix_s - now;
        const double rate = settings_.server.tick_rate;
        return bus_ != nullptr ? std::ceil(unix_s * rate) / rate - steady_to_unix_s_ : now;
    }

    void await_signal() {
        signals_.async_wait([this](boost::system::error_code, int signal) {
            signal == SIGHUP ? reload() : core_->begin_stop();
            await_signal();
        });
    }

    void reload() {
        try {
            tell_if_heard(console_->run(std::array{std::string("reload")}));
        } catch (const std::exception&) {
            tell_if_heard("the settings, keys and certificate are as they were");
        }
    }

    std::vector<std::string> install(const Settings& next, bool rereads) {
        const std::shared_ptr<const Access> old = access_.read();
        const Access access = old->changed_to(next, rereads);
        std::vector<std::string> lines;
        if (access.key != old->key) {
            lines.push_back(fmt::format("a new key; the old one stays good for {} s",
                                        next.auth.token_lifetime_s));
        }
        if (access.admin_token != old->admin_token) {
            lines.emplace_back("a new admin token");
        }
        if (access.tls != old->tls) {
            lines.push_back("the certificate of " + web::describe_certificate(access.tls));
        }
        core_->change_key(access.key);
        access_.post(access);
        return lines;
    }

    void announce() {
        tell(fmt::format("players {}  udp {}",
                         url_of(settings_, settings_.net.bind, players_.port()),
                         bound(settings_.net.bind, udp_.port()).to_string()));
        for (const Address& address : addresses_) {
            if (address != bound(settings_.net.bind, udp_.port())) {
                tell("public " + address.to_string());
            }
        }
        tell("inspector " + url_of(settings_, settings_.admin.bind, admin_->port()));
        if (const Journal* journal = core_->journal()) {
            tell("logs " + journal->folder().string());
        }
        if (!*settings_.auth.guests && settings_.auth.key_file.empty()) {
            tell(
                "warning: nobody can join; set auth.key_file for a backend's tokens, or "
                "auth.guests=true");
        }
        if (const std::size_t room = room_for_connections(settings_, descriptors_);
            room < settings_.net.max_http_connections) {
            tell(fmt::format(
                "warning: the limit of {} open files leaves room for only {} HTTP connections; "
                "raise it to {} (ulimit -n, or LimitNOFILE), or lower net.max_http_connections",
                descriptors_, room, settings_.net.max_http_connections + reserved_descriptors));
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

    void tick(TickSchedule& schedule) {
        const double began = steady_seconds();
        udp_.drain(datagrams_);
        websockets_.drain(datagrams_);
        const UtcTime utc = std::chrono::system_clock::now();
        const std::chrono::duration<double> due(schedule.due() + steady_to_unix_s_);
        core_->tick(datagrams_, {began, utc, UtcTime(std::chrono::round<UtcTime::duration>(due))});
        status_.latest_utc = std::max(status_.latest_utc, utc);
        status_.stopping = core_->is_stopping();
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
        status_.draining = core_->is_draining();
        status_.cluster = core_->cluster_figures();
        status_.paused = core_->is_paused();
        status_.game_metrics = core_->game_metrics();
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
                notices_.say("disk", "the log may be losing lines: " + status_.journal.last_error,
                             now);
            } else if (status_.journal.gaps != before.gaps) {
                notices_.say("gap", "the log has a gap, since the disk was slow or a write failed",
                             now);
            }
        }
        if (status_.ticks % (3600 * settings_.server.tick_rate) ==
            60 * settings_.server.tick_rate) {
            tell_of_caps();
        }
        board_.post(status_);
    }

    void tell_of_caps() const {
        const auto tell_of = [](const char* file, std::optional<double> hours, double cap_mb,
                                const char* caveat) {
            if (hours) {
                tell_if_heard(fmt::format("at this rate, the {}'s {:g} MB hold {:.1f} hours{}",
                                          file, cap_mb, *hours, caveat));
            }
        };
        const JournalStatus& journal = status_.journal;
        const bool will_thin = journal.thinned_files == 0 && settings_.recording.exact_share < 1;
        tell_of("log", journal.log_hours, settings_.log.max_total_mb, "");
        tell_of("recording", journal.recording_hours, settings_.recording.max_total_mb,
                will_thin ? ", and more once its older files are thinned" : "");
    }

    const Settings& settings_;
    const ServeOptions& options_;
    asio::io_context context_{1};
    asio::signal_set signals_{context_, SIGINT, SIGTERM, SIGHUP};
    asio::steady_timer timer_{context_};
    core::Notices notices_{tell_if_heard};
    ServerStatus status_;
    StatusBoard board_;
    Report report_;
    std::size_t descriptors_ = raise_descriptor_limit();
    AccessBoard access_;
    CommandDesk desk_;
    ThreadPool workers_;
    UdpSocket udp_;
    std::vector<Address> addresses_;
    WebSocketTransport websockets_;
    HttpServer players_;
    Ways ways_;
    /// Null on a lone server.
    std::unique_ptr<cluster::Bus> bus_;
    double steady_to_unix_s_ = 0;
    std::optional<core::ServerCore> core_;
    std::optional<core::Console> console_;
    HttpRoutes admin_routes_;
    /// Last, since its thread reads the core's journal.
    std::optional<HttpServer> admin_;
    std::vector<core::Datagram> datagrams_;
};

}  // namespace

void serve(Game& game, settings::Configuration& configuration, const ServeOptions& options) {
    // A closed pipe or a limit on file size must cost lines, not the run.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    const bool reports = !options.report_file.empty();
    if (reports && !std::ofstream(options.report_file, std::ios::app)) {
        throw std::invalid_argument("cannot write the report to " + options.report_file.string());
    }
    Server server(game, configuration, options);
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
    if (server.failure()) {
        throw std::runtime_error(*server.failure());
    }
}

void serve_recording(const std::filesystem::path& folder, const Settings& settings) {
    asio::io_context context;
    asio::signal_set signals(context, SIGINT, SIGTERM);
    const AccessBoard access(Access::read(settings));
    HttpServer server(admin_options(
        access, admin_routes(access, std::make_shared<inspector::PageServer>(folder))));
    server.start();
    tell("inspector " + url_of(settings, settings.admin.bind, server.port()));
    signals.async_wait([](boost::system::error_code, int) {});
    context.run();
}

}  // namespace ambit::net
