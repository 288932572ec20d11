#include <ambit/sim/simulator.hpp>

#include "client_sim/bots/run/run.hpp"
#include "proto/tokens/tokens.hpp"
#include "server/base/exit_status.hpp"

#include <CLI/CLI.hpp>

#include <fstream>
#include <iostream>

namespace ambit {
namespace {

using sim::Plant;

/// CLI11's own range lets NaN through.
CLI::Validator between(double low, double high) {
    return {[=](const std::string& text) {
                char* end = nullptr;
                const double value = std::strtod(text.c_str(), &end);
                std::ostringstream error;
                if (*end != '\0' || !(value >= low && value <= high)) {
                    error << text << " is not a number from " << low << " to " << high;
                }
                return error.str();
            },
            ""};
}

/// CLI11 would read 0100 as 64, and -1 as a very large number.
CLI::Validator decimal() {
    return {[](std::string& text) -> std::string {
                if (text.empty() || text.find_first_not_of("0123456789") != std::string::npos) {
                    return text + " is not a whole number";
                }
                text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));
                return {};
            },
            ""};
}

int simulate(const BotGame& game, int argc, const char* const* argv) {
    sim::RunOptions options;
    std::string scenario = "wander";
    std::string transport = "udp";
    std::string plant;
    std::string report;
    std::string key_file;
    std::vector<std::string> addresses{"127.0.0.1:7777"};
    double duration_s = 0;
    double round_trip_ms = 0;
    double jitter_ms = 0;
    double loss_percent = 0;
    double bandwidth_kbit = 0;
    double queue_ms = 200;
    std::uint32_t hit_damage = 0;
    bool no_referee = false;

    CLI::App app("Floods an Ambit server with bots, and checks what they are sent.");
    app.add_option("--server", options.swarm.servers,
                   "The server's players' port; bots take several in turn")
        ->type_name("URL")
        ->delimiter(',')
        ->capture_default_str();
    app.add_option("--ca-file", options.ca_file,
                   "For https: certificates to trust besides the system's, in PEM")
        ->type_name("FILE");
    app.add_option("--bots", options.bots, "How many, each with a socket of its own")
        ->type_name("N")
        ->transform(decimal())
        ->check(between(1, 1e6))
        ->capture_default_str();
    app.add_option("--scenario", scenario,
                   "wander, combat, crowd, churn, brawl, skirmish, heights, cheats, or a file")
        ->type_name("NAME|FILE")
        ->capture_default_str();
    const CLI::Option* duration =
        app.add_option("--duration", duration_s,
                       "Seconds from when the last bot has joined; by default, until Ctrl-C")
            ->type_name("S")
            ->check(between(0, 1e9));
    app.add_option("--seed", options.swarm.seed, "For the bots' choices and the link's faults")
        ->type_name("N")
        ->transform(decimal())
        ->capture_default_str();
    app.add_option("--rtt", round_trip_ms, "Round trip to add")
        ->type_name("MS")
        ->check(between(0, 10000));
    app.add_option("--jitter", jitter_ms, "Uniform, either way, in each direction")
        ->type_name("MS")
        ->check(between(0, 10000));
    app.add_option("--loss", loss_percent, "In each direction")
        ->type_name("PERCENT")
        ->check(between(0, 100));
    CLI::Option* bandwidth =
        app.add_option("--bandwidth", bandwidth_kbit, "A bottleneck toward each bot, in kbit/s")
            ->type_name("KBIT")
            ->check(between(1, 1e7));
    app.add_option("--queue", queue_ms, "How long a datagram may wait for the bottleneck")
        ->type_name("MS")
        ->check(between(0, 10000))
        ->capture_default_str()
        ->needs(bandwidth);
    app.add_option("--transport", transport)
        ->check(CLI::IsMember({"udp", "websocket"}))
        ->capture_default_str();
    app.add_option("--report", report, "Write the run's figures here, as JSON")->type_name("FILE");
    CLI::Option* unrefereed = app.add_flag("--no-referee", no_referee, "Only make load");
    CLI::Option* ramp = app.add_flag(
        "--ramp", options.ramp, "Go on adding bots until the server or the simulator gives out");
    app.add_option("--plant", plant, "Corrupt one bot's view or count of hits, to see the run fail")
        ->check(CLI::IsMember({"ghost", "omission", "miscount"}))
        ->excludes(unrefereed)
        ->excludes(ramp);
    CLI::Option* junk =
        app.add_option("--junk", options.junk_per_second,
                       "Bad datagrams a second to send beside the bots; only to loopback")
            ->type_name("N")
            ->check(between(0, 1e6));
    CLI::Option* damage = app.add_option("--hit-damage", hit_damage,
                                         "Check that each hit takes this much health, once")
                              ->type_name("N")
                              ->transform(decimal())
                              ->check(between(1, 1e6))
                              ->excludes(ramp);
    // A copy of a request with a ticket is not junk: the server may answer it.
    app.add_option("--roam", options.swarm.roam_s,
                   "Each bot changes its address this often, and resumes")
        ->type_name("S")
        ->check(between(2, 1e9))
        ->excludes(junk)
        ->excludes(damage);
    CLI::Option* key =
        app.add_option("--key-file", key_file,
                       "Mint tokens with the server's key, rather than join as guests")
            ->type_name("FILE");
    app.add_option("--address", addresses,
                   "With a key: the server's public UDP address, or several")
        ->type_name("IP:PORT")
        ->delimiter(',')
        ->capture_default_str()
        ->needs(key);
    app.add_option("--token-lifetime", options.swarm.token.lifetime_s,
                   "With a key: its auth.token_lifetime_s")
        ->type_name("S")
        ->transform(decimal())
        ->check(between(1, 86400))
        ->capture_default_str()
        ->needs(key);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }

    options.scenario = sim::load_scenario(scenario);
    options.link = {.round_trip_s = round_trip_ms / 1000,
                    .jitter_s = jitter_ms / 1000,
                    .loss = loss_percent / 100,
                    .bytes_per_second = bandwidth_kbit * 1000 / 8,
                    .queue_s = queue_ms / 1000};
    options.duration_s = *duration ? std::optional(duration_s) : std::nullopt;
    options.referee = !no_referee && !options.ramp;
    options.swarm.websocket = transport == "websocket";
    options.hit_damage = *damage ? std::optional(hit_damage) : std::nullopt;
    if (options.swarm.servers.empty() || addresses.empty()) {
        throw std::invalid_argument("--server and --address each need a value");
    }
    if (plant == "miscount") {
        if (!*damage) {
            throw std::invalid_argument("--plant miscount needs --hit-damage");
        }
        options.plant = Plant::miscount;
    } else if (!plant.empty()) {
        options.plant = plant == "ghost" ? Plant::ghost : Plant::omission;
    }
    if (*key) {
        options.swarm.key = protocol::read_key_file(key_file);
        options.swarm.token.addresses = protocol::parse_addresses(addresses, 7777);
    }
    if (!report.empty() && !std::ofstream(report, std::ios::app)) {
        throw std::invalid_argument("cannot write the report to " + report);
    }

    const sim::Results results = sim::run(game, std::move(options));
    std::cout << results.text() << std::flush;
    if (!report.empty() && !(std::ofstream(report) << results.json() << std::flush)) {
        throw std::runtime_error("cannot write the report to " + report);
    }
    const std::vector<std::string> failures = results.failures();
    for (const std::string& failure : failures) {
        std::cerr << "failed: " << failure << '\n';
    }
    return failures.empty() ? 0 : 1;
}

}  // namespace

int run_simulator(const BotGame& game, int argc, const char* const* argv) {
    return exit_status_of([&] { return simulate(game, argc, argv); });
}

}  // namespace ambit
