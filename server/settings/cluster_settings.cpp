#include "server/settings/cluster_settings.hpp"

#include "proto/url/url.hpp"

#include <array>
#include <stdexcept>

namespace ambit {
namespace {

constexpr std::size_t longest_name = 64;

bool is_name(std::string_view text, std::string_view punctuation) {
    const std::string letters =
        std::string("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")
            .append(punctuation);
    return text.size() <= longest_name && text.find_first_not_of(letters) == std::string_view::npos;
}

// It goes into subjects and a bucket's name, where a dot, a star or a space has a meaning.
bool is_world_name(std::string_view text) {
    return !text.empty() && is_name(text, "_-");
}

bool is_node_name(std::string_view text) {
    return is_name(text, "_-.:[]") && !text.starts_with('.');
}

// Url::parse refuses a user name, and so a password or a token.
bool is_bare_url(std::string_view text, std::string_view scheme, std::string_view secure_scheme) {
    const std::optional<Url> url = Url::parse(text);
    return url && (url->scheme == scheme || url->scheme == secure_scheme) && url->port != 0 &&
           url->rest.empty();
}

bool is_broker_url(std::string_view text) {
    return is_bare_url(text, "nats", "tls");
}

bool is_players_url(std::string_view text) {
    return text.empty() || is_bare_url(text, "http", "https");
}

bool is_public_nkey(std::string_view text) {
    return text.empty() || (text.size() == 56 && text.starts_with('U') && is_name(text, ""));
}

TextRule discreet(TextRule rule) {
    rule.is_discreet = true;
    return rule;
}

void require_both(bool has_first, bool has_second, const std::string& keys) {
    if (has_first != has_second) {
        throw std::invalid_argument(keys + " need each other");
    }
}

}  // namespace

void add_cluster_keys(Settings::Cluster& cluster, SettingTable& table) {
    table.add(
        "cluster.nats", cluster.nats,
        "The NATS brokers through which nodes share a world. If empty, the server is alone. "
        "Secrets go in cluster.password_file and the like.",
        discreet(TextRule("nats://HOST[:PORT] or tls://HOST[:PORT], with no password or token",
                          is_broker_url)));
    table.add("cluster.world", cluster.world, "Nodes with the same name here share a world.",
              TextRule("1 to 64 letters, digits, _ and -", is_world_name));
    table.add("cluster.node", cluster.node, "This node's name. If empty, its first public address.",
              TextRule("up to 64 letters, digits and _-.:[], with no dot first", is_node_name));
    table.add("cluster.public_url", cluster.public_url,
              "Where players on WebSockets reach this node. If empty, its public address and HTTP "
              "port.",
              discreet(TextRule("http[s]://HOST[:PORT], with no path", is_players_url)));
    table.add("cluster.reach_m", cluster.reach_m,
              "How far from any of its entities a node mirrors others', for shots and queries. By "
              "default, interest.leave_radius.",
              {0, 2e6});
    table.add("cluster.replicas", cluster.replicas,
              "How many brokers keep the world's store, when it is first made.", {1, 5});
    table.add("cluster.credentials_file", cluster.credentials_file,
              "A NATS .creds file, with a user's JWT and seed.");
    table.add("cluster.user", cluster.user, "A user's name at the brokers.");
    table.add("cluster.password_file", cluster.password_file, "Holds that user's password.");
    table.add("cluster.token_file", cluster.token_file, "Holds the brokers' token.");
    table.add("cluster.nkey", cluster.nkey, "A user's public NKey.",
              discreet(TextRule("a public key of 56 characters, starting with U", is_public_nkey)));
    table.add("cluster.nkey_seed_file", cluster.nkey_seed_file, "Holds that key's seed.");
    table.add("cluster.tls_ca_file", cluster.tls_ca_file,
              "A PEM file with the authorities that sign the brokers' certificates. By default, "
              "the system's.");
    table.add("cluster.tls_cert_file", cluster.tls_cert_file,
              "A PEM file with this node's certificate, if the brokers ask for one.");
    table.add("cluster.tls_key_file", cluster.tls_key_file,
              "A PEM file with that certificate's key.");
}

void check_cluster_relations(const Settings::Cluster& cluster) {
    require_both(!cluster.user.empty(), !cluster.password_file.empty(),
                 "cluster.user and cluster.password_file");
    require_both(!cluster.nkey.empty(), !cluster.nkey_seed_file.empty(),
                 "cluster.nkey and cluster.nkey_seed_file");
    require_both(!cluster.tls_cert_file.empty(), !cluster.tls_key_file.empty(),
                 "cluster.tls_cert_file and cluster.tls_key_file");
    const std::array ways{!cluster.credentials_file.empty(), !cluster.user.empty(),
                          !cluster.token_file.empty(), !cluster.nkey.empty()};
    if (std::ranges::count(ways, true) > 1) {
        throw std::invalid_argument(
            "set at most one of cluster.credentials_file, cluster.user, cluster.token_file and "
            "cluster.nkey");
    }
}

}  // namespace ambit
