#include "server/core/console.hpp"

#include "server/text/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

namespace ambit::core {
namespace {

void require_usage(bool holds, const char* usage) {
    if (!holds) {
        throw std::invalid_argument(std::string("usage: ") + usage);
    }
}

/// As it could be typed again.
std::string line_of(std::span<const std::string> words) {
    std::string line;
    for (std::string word : words) {
        // A URL that is refused for holding a password must not put that in the log.
        if (const std::size_t from = word.find("://"), to = word.rfind('@');
            to != std::string::npos && from < to) {
            word = fmt::format("{}://…{}", word.substr(0, from), word.substr(to));
        }
        const bool is_plain = !word.empty() && word.find_first_of(" \"") == std::string::npos;
        line += line.empty() ? "" : " ";
        line += is_plain ? word : text::json_string(word);
    }
    return line;
}

/// A WebSocket's peer has no address.
std::optional<std::string> address_of(const ClientRow& row) {
    return row.link && row.link->address.port != 0 ? std::optional(row.link->address.to_string())
                                                   : std::nullopt;
}

std::string clients_as_table(std::span<const ClientRow> rows) {
    constexpr std::string_view layout =
        "{:>20}  {:<7}  {:>8}  {:>8}  {:>7}  {:>6}  {:>6}  {:<21}  {}";
    std::string table = fmt::format(layout, "client", "state", "observer", "entity", "space",
                                    "rtt_ms", "loss", "address", "name");
    for (const ClientRow& row : rows) {
        table += '\n' +
                 fmt::format(layout, row.id, row.state, row.observer,
                             row.entity ? std::to_string(*row.entity) : "-", row.space,
                             row.link ? fmt::format("{:.0f}", 1000 * row.link->round_trip_s) : "-",
                             row.link ? fmt::format("{:.1f}%", 100 * row.link->loss) : "-",
                             address_of(row).value_or(row.link ? "websocket" : "-"),
                             text::json_string(row.name));
    }
    return table;
}

std::string clients_as_json(std::span<const ClientRow> rows) {
    std::vector<std::string> objects;
    for (const ClientRow& row : rows) {
        const std::optional<std::string> address = address_of(row);
        objects.push_back(fmt::format(
            R"({{"client_id":"{}","name":{},"state":"{}","observer":{},"entity":{},"space":{},)"
            R"("rtt_ms":{},"loss":{},"address":{}}})",
            row.id, text::json_string(row.name), row.state, row.observer,
            row.entity ? std::to_string(*row.entity) : "null", row.space,
            row.link ? fmt::format("{:.0f}", 1000 * row.link->round_trip_s) : "null",
            row.link ? fmt::format("{:.3f}", row.link->loss) : "null",
            address ? text::json_string(*address) : "null"));
    }
    return fmt::format("[{}]", fmt::join(objects, ","));
}

std::string nodes_as_table(std::span<const cluster::NodeRow> rows) {
    constexpr std::string_view layout =
        "{:>5}  {:<8}  {:>7}  {:>8}  {:>7}  {:>7}  {:>6}  {:>4}  {:<24}  {}";
    std::string table = fmt::format(layout, "node", "state", "clients", "entities", "ghosts",
                                    "regions", "spaces", "busy", "url", "name");
    for (const cluster::NodeRow& row : rows) {
        table += '\n' + fmt::format(layout, fmt::format("{}{}", row.is_self ? "*" : "", row.number),
                                    row.state, row.clients, row.entities, row.ghosts, row.regions,
                                    row.spaces, fmt::format("{:.0f}%", 100 * row.busy),
                                    text::excerpt(row.url), text::json_string(row.name));
    }
    return table;
}

std::string nodes_as_json(std::span<const cluster::NodeRow> rows) {
    std::vector<std::string> objects;
    for (const cluster::NodeRow& row : rows) {
        objects.push_back(fmt::format(
            R"({{"node":{},"name":{},"state":"{}","self":{},"url":{},"clients":{},"entities":{},)"
            R"("ghosts":{},"regions":{},"spaces":{},"busy":{:.3f}}})",
            row.number, text::json_string(row.name), row.state, row.is_self,
            text::json_string(row.url), row.clients, row.entities, row.ghosts, row.regions,
            row.spaces, std::isfinite(row.busy) ? row.busy : 0));
    }
    return fmt::format("[{}]", fmt::join(objects, ","));
}

}  // namespace

Console::Console(ServerCore& core, settings::Configuration& configuration, Game& game,
                 Installer install)
    : core_(core), configuration_(configuration), install_(std::move(install)) {
    commands_.add("help", "", "List the commands", [this](World&, Words) { return help(); });
    commands_.add("clients", "[--json]", "List the clients", [this](World&, Words words) {
        require_usage(words.empty() || (words.size() == 1 && words[0] == "--json"),
                      "clients [--json]");
        return words.empty() ? clients_as_table(core_.clients()) : clients_as_json(core_.clients());
    });
    commands_.add("kick", "CLIENT [TEXT...]", "Disconnect a client, which is shown the text",
                  [this](World&, Words words) { return kick(words); });
    commands_.add("settings", "", "Print the present settings", [this](World&, Words words) {
        require_usage(words.empty(), "settings");
        return configuration_.table().to_toml();
    });
    commands_.add("set", "KEY=VALUE...", "Change settings, all or none",
                  [this](World&, Words words) {
                      require_usage(!words.empty(), "set KEY=VALUE...");
                      return apply(configuration_.with(words), false);
                  });
    commands_.add("reload", "", "Read the config, keys and certificate again, as SIGHUP does",
                  [this](World&, Words words) {
                      require_usage(words.empty(), "reload");
                      return apply(configuration_.reread(), true);
                  });
    commands_.add("drain", "[SECONDS]",
                  "Take no new players, and stop when empty or after that long",
                  [this](World&, Words words) { return drain(words); });
    // A game on a lone server may have a command of its own by this name.
    if (core_.cluster_figures()) {
        commands_.add("nodes", "[--json]", "List the cluster's nodes", [this](World&, Words words) {
            require_usage(words.empty() || (words.size() == 1 && words[0] == "--json"),
                          "nodes [--json]");
            return words.empty() ? nodes_as_table(core_.nodes()) : nodes_as_json(core_.nodes());
        });
    }
    own_count_ = commands_.entries().size();
    game.add_commands(commands_);
}

std::string Console::run(Words words) {
    try {
        std::string output = dispatch(words);
        core_.note_command(line_of(words), "");
        return output;
    } catch (const std::exception& error) {
        core_.note_command(line_of(words),
                           *error.what() != 0 ? error.what() : "no reason was given");
        throw;
    }
}

std::string Console::dispatch(Words words) {
    const std::vector<CommandTable::Entry>& entries = commands_.entries();
    const std::string name = words.empty() ? "" : words[0];
    const auto entry = std::ranges::find(entries, name, &CommandTable::Entry::name);
    if (entry == entries.end() && name == "nodes") {
        throw std::invalid_argument("this server runs alone; set cluster.nats to join a cluster");
    }
    if (entry == entries.end()) {
        throw std::invalid_argument("there is no command " + text::cited(name) +
                                    "; `ctl help` lists them");
    }
    const bool calls_game =
        entry >= entries.begin() + own_count_ || name == "set" || name == "reload";
    if (calls_game && core_.is_paused()) {
        throw std::invalid_argument(
            "this node holds no lease, so it may change nothing; try again");
    }
    if (entry < entries.begin() + own_count_) {
        return entry->action(core_.world(), words.subspan(1));
    }
    if (core_.is_stopping()) {
        throw std::invalid_argument("the server is stopping, and the game may have saved already");
    }
    // The message of std::stoi is only its own name, so the usage goes with it.
    const auto refusal = [&](const std::exception& error) {
        return std::invalid_argument(fmt::format("{}; usage: {}{}{}", error.what(), name,
                                                 entry->arguments.empty() ? "" : " ",
                                                 entry->arguments));
    };
    try {
        return entry->action(core_.world(), words.subspan(1));
    } catch (const std::invalid_argument& error) {
        throw refusal(error);
    } catch (const std::out_of_range& error) {
        throw refusal(error);
    } catch (...) {
        const GameError error = Guard::current_error("the command " + name);
        core_.guard().handle(error);
        throw std::runtime_error("the game threw: " + error.message);
    }
}

std::string Console::help() const {
    std::vector<std::string> lines;
    for (const CommandTable::Entry& entry : commands_.entries()) {
        lines.push_back(fmt::format("{:<24} {}", entry.name + " " + entry.arguments, entry.help));
    }
    return fmt::to_string(fmt::join(lines, "\n"));
}

std::string Console::kick(Words words) {
    require_usage(!words.empty(), "kick CLIENT [TEXT...]");
    ClientId id = 0;
    const char* const last = words[0].data() + words[0].size();
    const auto [end, error] = std::from_chars(words[0].data(), last, id);
    const ClientInfo* const client =
        error == std::errc() && end == last ? core_.world().find_client(id) : nullptr;
    if (client == nullptr) {
        throw std::invalid_argument("there is no client " + text::cited(words[0]) +
                                    "; `ctl clients` lists their ids");
    }
    core_.world().kick(id, words.size() > 1 ? fmt::to_string(fmt::join(words.subspan(1), " "))
                                            : "an operator removed you");
    return fmt::format("kicked client {} ({})", id, text::json_string(client->name));
}

std::string Console::drain(Words words) {
    const std::optional<double> seconds = words.empty()
                                              ? configuration_.settings().server.drain_timeout_s
                                              : text::to_number(words[0]);
    require_usage(words.size() <= 1 && seconds >= 0.0 && seconds <= 1e6,
                  "drain [SECONDS], with at most 1000000");
    core_.begin_drain(*seconds);
    if (core_.nodes().size() > 1) {
        return fmt::format("draining: the node stops once it has handed over its {} clients",
                           core_.clients().size());
    }
    return fmt::format("draining: the server stops once its {} clients have left, or in {:g} s",
                       core_.clients().size(), *seconds);
}

std::string Console::apply(settings::Configuration::Draft draft, bool rereads) {
    std::vector<std::string> lines = draft.changes;
    if (install_) {
        std::ranges::move(install_(draft.settings, rereads), std::back_inserter(lines));
    }
    if (lines.empty()) {
        lines.emplace_back("nothing has changed");
    }
    for (const std::string& key : draft.fixed) {
        lines.push_back("warning: " + key + " cannot change in a run; it takes a restart");
    }
    const bool has_changes = !draft.changes.empty();
    configuration_.commit(std::move(draft));
    if (has_changes) {
        core_.take_new_settings(configuration_.table().to_toml());
    }
    return fmt::to_string(fmt::join(lines, "\n"));
}

}  // namespace ambit::core
