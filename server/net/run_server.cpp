#include <ambit/server/server.hpp>

#include "proto/tokens/tokens.hpp"
#include "server/base/exit_status.hpp"
#include "server/base/machine.hpp"
#include "server/net/ctl.hpp"
#include "server/net/http/access.hpp"
#include "server/net/nats/options.hpp"
#include "server/net/serve.hpp"
#include "server/settings/binding.hpp"
#include "server/world/setup.hpp"

#include <ambit/server/token.hpp>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <sys/stat.h>
#include <unistd.h>

#include <charconv>
#include <iostream>

namespace ambit {
namespace {

void check_log_folder(const std::filesystem::path& folder) {
    std::filesystem::path nearest = std::filesystem::absolute(folder);
    std::error_code ignored;
    while (!exists(nearest, ignored) && nearest.has_relative_path()) {
        nearest = nearest.parent_path();
    }
    if (!is_directory(nearest, ignored) || access(nearest.c_str(), W_OK | X_OK) != 0) {
        throw std::invalid_argument("cannot write to the log folder " + folder.string() +
                                    ": set log.dir to one that you can");
    }
}

void check_memory(const Settings& settings) {
    // The peak for a million NPCs in the stock game, with and without the journal.
    const double npc_bytes = settings.log.enabled || settings.recording.enabled ? 2600 : 1600;
    const double usable = usable_memory_bytes();
    if (settings.world.npcs * npc_bytes > usable) {
        throw std::invalid_argument(fmt::format(
            "world.npcs = {} needs about {:.1f} GB of memory, and this process may use {:.1f} GB; "
            "the limit here is about {:.0f}",
            settings.world.npcs, settings.world.npcs * npc_bytes / 1e9, usable / 1e9,
            usable / npc_bytes));
    }
}

/// Reads every file that a run would, and prints the settings that it would have.
void check(const Game& game, const Settings& settings, const SettingTable& table) {
    GameRules rules = game.rules();
    Map map = world::map_for(settings, rules);
    for (const std::string& warning : map.warnings) {
        std::cerr << warning << '\n';
    }
    world::check_setup(settings, std::move(rules), std::move(map));
    std::ignore = net::Access::read(settings);
    std::ignore = net::nats::endpoints_for(settings.cluster);
    if (settings.log.enabled || settings.recording.enabled) {
        check_log_folder(settings.log.dir);
    }
    std::cout << table.to_toml();
    std::cerr << "the settings are valid\n";
}

/// CLI11 would read 010 as 8, and so name another account.
ClientId client_id_of(const std::string& text) {
    ClientId id = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), id);
    if (error != std::errc() || end != text.data() + text.size()) {
        throw std::invalid_argument("--client-id must be a whole number below 2^63, not " + text);
    }
    return id;
}

void print_secret(const std::string& secret) {
    // A shell makes the file of `> FILE` readable by all.
    if (struct stat file{};
        fstat(STDOUT_FILENO, &file) == 0 && S_ISREG(file.st_mode) && file.st_size == 0) {
        fchmod(STDOUT_FILENO, file.st_mode & S_IRWXU);
    }
    if (!(std::cout << secret << '\n' << std::flush)) {
        throw std::runtime_error("cannot write to standard output");
    }
}

std::string token_for(const Settings& settings, TokenRequest request) {
    if (settings.auth.key_file.empty()) {
        throw std::invalid_argument(
            "a token needs the server's key; pass --set auth.key_file=FILE");
    }
    for (const netcode::Address& address :
         protocol::parse_addresses(settings.net.public_address, settings.net.udp_port)) {
        request.addresses.push_back(address.to_string());
    }
    request.lifetime_s = settings.auth.token_lifetime_s;
    request.timeout_s = settings.net.timeout_s;
    return mint_token(settings.auth.key_file, request);
}

int run(Game& game, int argc, const char* const* argv) {
    settings::Configuration configuration([&](SettingTable& table) { game.add_settings(table); });
    const Settings& settings = configuration.settings();
    const SettingTable& table = configuration.table();

    std::string config;
    std::vector<std::string> assignments;
    std::string report;
    double duration_s = 0;
    bool check_only = false;
    std::string client_id;
    TokenRequest request;
    std::string admin_url;
    CLI::App app("An authoritative game server that sends each client only what is near it.");
    const auto add_sources = [&](CLI::App& to) {
        to.add_option_function<std::string>(
              "--config", [&](const std::string& file) { config = file; },
              "A TOML file of settings")
            ->type_name("FILE");
        to.add_option("--set", "One setting, which wins over the file")
            ->each([&](const std::string& assignment) { assignments.push_back(assignment); })
            ->type_name("KEY=VALUE")
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    };
    add_sources(app);
    const CLI::Option* duration =
        app.add_option("--duration", duration_s, "Stop after this many seconds")->type_name("S");
    app.add_option("--report", report, "Write the run's figures here, as JSON")->type_name("FILE");
    app.add_flag("--check", check_only,
                 "Check the settings and the files that they name, print them, and exit");
    const CLI::App* keygen = app.add_subcommand("keygen", "Print a new private key")->fallthrough();
    CLI::App* token =
        app.add_subcommand("token", "Print a connect token for one client")->fallthrough();
    token->add_option("--client-id", client_id, "The client's account")->type_name("N")->required();
    token->add_option("--user-data", request.user_data, "Up to 256 bytes for the game");
    CLI::App* ctl =
        app.add_subcommand("ctl", "Give a command to a running server; `ctl help` lists them")
            ->prefix_command();
    ctl->add_option("--admin", admin_url, "Its admin port; by default, as the settings have it")
        ->type_name("URL");
    add_sources(*ctl);
    app.require_subcommand(0, 1);
    app.footer("Settings:\n" + table.help());
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    if (!(duration_s >= 0)) {
        throw std::invalid_argument("--duration must be a number of seconds, and not negative");
    }
    if (keygen->parsed()) {
        print_secret(netcode::to_hex(netcode::random_key()));
        return 0;
    }

    if (token->parsed() || ctl->parsed()) {
        configuration.skip_other_games_keys();
    }
    configuration.load({config, assignments, usable_cores()});
    if (ctl->parsed()) {
        const std::vector<std::string> words = ctl->remaining();
        std::cout << net::give_command(settings, admin_url,
                                       words.empty() ? std::vector<std::string>{"help"} : words)
                  << '\n';
        return 0;
    }
    if (token->parsed()) {
        request.client_id = client_id_of(client_id);
        print_secret(token_for(settings, request));
        return 0;
    }
    for (const std::string& doubt : doubts_about(settings)) {
        std::cerr << doubt << '\n';
    }
    check_memory(settings);
    if (check_only) {
        check(game, settings, table);
    } else {
        net::serve(game, configuration,
                   {*duration ? std::optional(duration_s) : std::nullopt, report});
    }
    return 0;
}

}  // namespace

int run_server(Game& game, int argc, const char* const* argv) {
    return exit_status_of([&] { return run(game, argc, argv); });
}

}  // namespace ambit
