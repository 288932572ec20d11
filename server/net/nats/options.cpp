#include "server/net/nats/options.hpp"

#include "server/net/nats/names.hpp"
#include "server/text/text_file.hpp"

#include <stdexcept>

namespace ambit::net::nats {
namespace {

/// For TCP, TLS and signing in together. A broker that keeps passwords as bcrypt hashes takes a
/// good part of this.
constexpr std::int64_t dial_timeout_ms = 1000;
/// A broker that leaves two pings unanswered is given up when the third is due: after 500 to 750
/// ms.
constexpr std::int64_t ping_interval_ms = 250;
constexpr int max_unanswered_pings = 2;
/// A write to a full socket holds up the pings, so it needs a limit of its own.
constexpr std::int64_t write_timeout_ms = 500;

void require_set(natsStatus status, const std::string& what) {
    if (status != NATS_OK) {
        throw std::invalid_argument(what + ": " + cause_of(status));
    }
}

std::string key_and_file(const std::string& key, const std::filesystem::path& file) {
    return key + ' ' + text::escaped(file.string());
}

std::string read_secret(const std::string& key, const std::filesystem::path& file) {
    if (file.empty()) {
        return {};
    }
    try {
        std::string secret(text::trimmed(text::decode(text::read_bytes(file, {65536, "bytes"}))));
        if (secret.empty()) {
            throw std::invalid_argument("it is empty");
        }
        return secret;
    } catch (const std::invalid_argument& error) {
        throw std::invalid_argument(key_and_file(key, file) + ": " + error.what());
    }
}

/// The library pastes a user, a password or a token into JSON as it is.
std::string json_escaped(const std::string& secret) {
    const std::string quoted = text::json_string(secret);
    return quoted.substr(1, quoted.size() - 2);
}

void set_timing(natsOptions* options) {
    // Line reconnects instead. The library would keep stale messages meanwhile, and would give up
    // for good on a broker that twice refused its credentials.
    for (const natsStatus status :
         {natsOptions_SetAllowReconnect(options, false), natsOptions_SetSendAsap(options, true),
          natsOptions_SetTimeout(options, dial_timeout_ms),
          natsOptions_SetPingInterval(options, ping_interval_ms),
          natsOptions_SetMaxPingsOut(options, max_unanswered_pings),
          natsOptions_SetWriteDeadline(options, write_timeout_ms)}) {
        require_set(status, "the NATS client's options");
    }
}

void set_tls(natsOptions* options, const Settings::Cluster& settings, const std::string& url) {
    if (url.starts_with("tls:") || !settings.tls_ca_file.empty() ||
        !settings.tls_cert_file.empty()) {
        require_set(natsOptions_SetSecure(options, true), "TLS to the broker");
    }
    if (!settings.tls_ca_file.empty()) {
        require_set(natsOptions_LoadCATrustedCertificates(options, settings.tls_ca_file.c_str()),
                    key_and_file("cluster.tls_ca_file", settings.tls_ca_file));
    }
    if (!settings.tls_cert_file.empty()) {
        require_set(natsOptions_LoadCertificatesChain(options, settings.tls_cert_file.c_str(),
                                                      settings.tls_key_file.c_str()),
                    "cluster.tls_cert_file and cluster.tls_key_file");
    }
}

/// At most one of these is set.
class SignIn {
public:
    explicit SignIn(const Settings::Cluster& settings)
        : settings_(settings),
          password_(read_secret("cluster.password_file", settings.password_file)),
          token_(read_secret("cluster.token_file", settings.token_file)) {
        // The library reads these at each connection, and would not say which setting is at fault.
        read_secret("cluster.credentials_file", settings.credentials_file);
        read_secret("cluster.nkey_seed_file", settings.nkey_seed_file);
    }

    [[nodiscard]] natsStatus apply_to(natsOptions* options) const {
        if (!password_.empty()) {
            return natsOptions_SetUserInfo(options, json_escaped(settings_.user).c_str(),
                                           json_escaped(password_).c_str());
        }
        if (!token_.empty()) {
            return natsOptions_SetToken(options, json_escaped(token_).c_str());
        }
        if (!settings_.credentials_file.empty()) {
            return natsOptions_SetUserCredentialsFromFiles(
                options, settings_.credentials_file.c_str(), nullptr);
        }
        if (!settings_.nkey.empty()) {
            return natsOptions_SetNKeyFromSeed(options, settings_.nkey.c_str(),
                                               settings_.nkey_seed_file.c_str());
        }
        return NATS_OK;
    }

private:
    const Settings::Cluster& settings_;
    std::string password_;
    std::string token_;
};

/// With no handler, the library prints to standard error. Line looks for these errors itself.
void ignore_error(natsConnection*, natsSubscription*, natsStatus, void*) {}

}  // namespace

std::vector<Endpoint> endpoints_for(const Settings::Cluster& settings) {
    const SignIn sign_in(settings);
    const Names names(settings.world);
    const std::string client_name = names.bucket + ' ' + settings.node;
    std::vector<Endpoint> endpoints;
    for (const std::string& url : settings.nats) {
        natsOptions* options = nullptr;
        require_set(natsOptions_Create(&options), "the NATS client");
        endpoints.push_back({url, Owned<natsOptions>(options)});
        for (const natsStatus status :
             {natsOptions_SetURL(options, url.c_str()),
              natsOptions_SetName(options, client_name.c_str()),
              natsOptions_SetIgnoreDiscoveredServers(options, true),
              natsOptions_SetCustomInboxPrefix(options, names.inbox.c_str()),
              natsOptions_SetErrorHandler(options, ignore_error, nullptr),
              sign_in.apply_to(options)}) {
            require_set(status, "the NATS client's options");
        }
        set_timing(options);
        set_tls(options, settings, url);
    }
    return endpoints;
}

}  // namespace ambit::net::nats
