#include <ambit/server/server.hpp>

#include "proto/tokens/tokens.hpp"
#include "server/base/exit_status.hpp"
#include "server/net/routes.hpp"
#include "server/net/serve.hpp"
#include "server/settings/binding.hpp"
#include "server/world/setup.hpp"

#include <ambit/server/token.hpp>

#include <CLI/CLI.hpp>

#include <sys/stat.h>
#include <unistd.h>

#include <charconv>
#include <iostream>
#include <thread>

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

/// Reads every file that a run would, and prints the settings that it would have.
void check(const Game& game, const Settings& settings, const SettingTable& table) {
    GameRules rules = game.rules();
    Map map = world::map_for(settings, rules);
    for (const std::string& warning : map.warnings) {
        std::cerr << warning << '\n';
    }
    world::check_setup(settings, std::move(rules), std::move(map));
    if (!settings.auth.key_file.empty()) {
        protocol::read_key_file(settings.auth.key_file);
    }
    net::read_admin_token(settings);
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
    Settings settings;
    SettingTable table;
    bind_settings(settings, table);
    game.add_settings(table);

    std::string config;
    std::vector<std::string> assignments;
    std::string report;
    double duration_s = 0;
    bool check_only = false;
    std::string client_id;
    TokenRequest request;
    CLI::App app("An authoritative game server that sends each client only what is near it.");
    app.add_option("--config", config, "A TOML file of settings")->type_name("FILE");
    app.add_option("--set", assignments, "One setting, which wins over the file")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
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

    if (!config.empty()) {
        table.load_file(config);
    }
    for (const std::string& assignment : assignments) {
        table.set(assignment);
    }
    resolve_settings(settings, std::thread::hardware_concurrency());
    if (token->parsed()) {
        request.client_id = client_id_of(client_id);
        print_secret(token_for(settings, request));
        return 0;
    }
    for (const std::string& doubt : doubts_about(settings)) {
        std::cerr << doubt << '\n';
    }
    if (check_only) {
        check(game, settings, table);
    } else {
        net::serve(game, settings,
                   {table.to_toml(), *duration ? std::optional(duration_s) : std::nullopt, report});
    }
    return 0;
}

}  // namespace

int run_server(Game& game, int argc, const char* const* argv) {
    return exit_status_of([&] { return run(game, argc, argv); });
}

}  // namespace ambit
