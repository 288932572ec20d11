#include "server/net/routes.hpp"

#include "proto/tokens/tokens.hpp"
#include "proto/url/url.hpp"
#include "server/inspector/page/page_server.hpp"
#include "server/text/text.hpp"
#include "server/text/text_file.hpp"

#include <fmt/format.h>
#include <sodium/utils.h>

#include <ctime>

namespace ambit::net {
namespace {

constexpr std::size_t min_token_bytes = 16;
constexpr std::size_t max_token_bytes = 1024;

/// Takes `host` or `host:port`. A name other than localhost could be anyone's, pointed at us.
bool is_loopback_host(std::string_view authority) {
    const std::optional<Url> url = Url::parse(fmt::format("http://{}", authority));
    if (!url || url->authority != authority) {
        return false;
    }
    const std::optional<netcode::Address> address = netcode::Address::parse_host(url->host);
    return address ? address->is_loopback() : url->host == "localhost";
}

/// The host and port of a web page's origin; empty for anything else.
std::string host_of(std::string_view origin) {
    const std::optional<Url> url = Url::parse(origin);
    const bool is_web = url && (url->scheme == "http" || url->scheme == "https");
    return is_web && url->rest.empty() ? url->authority : "";
}

bool may_play_from(const Settings& settings, const std::string& origin) {
    const std::vector<std::string>& allowed = settings.net.allowed_origins;
    if (allowed.empty()) {
        return is_loopback_host(host_of(origin));
    }
    return std::any_of(allowed.begin(), allowed.end(),
                       [&](const std::string& each) { return each == "*" || each == origin; });
}

bool is_read(const HttpRequest& request) {
    return request.method == "GET" || request.method == "HEAD";
}

HttpReply health_of(const StatusBoard& board) {
    const ServerStatus status = board.read();
    if (status.stopping) {
        return HttpReply::error(503, "the server is stopping");
    }
    if (std::chrono::steady_clock::now() - status.last_tick > std::chrono::seconds(3)) {
        return HttpReply::error(503, "the tick has stalled");
    }
    return {.body = fmt::format(R"({{"ticks":{},"late_ticks":{},"clients":{},"overload":{}}})"
                                "\n",
                                status.ticks, status.late_ticks, status.clients,
                                static_cast<int>(status.overload))};
}

HttpReply guest_token(const Settings& settings, const netcode::Key& key,
                      const std::vector<netcode::Address>& addresses) {
    if (!*settings.auth.guests) {
        return HttpReply::error(403,
                                "this server takes no guests; get a token from the game's backend");
    }
    const std::uint64_t id = netcode::random_u64() | protocol::guest_bit;
    const std::string token = protocol::mint_base64({.client_id = id,
                                                     .addresses = addresses,
                                                     .timeout_s = settings.net.timeout_s,
                                                     .lifetime_s = settings.auth.token_lifetime_s},
                                                    key, std::time(nullptr));
    return {.body = fmt::format(R"({{"token":"{}","client_id":"{}","websocket":"/play"}})"
                                "\n",
                                token, id)};
}

bool bears(const HttpRequest& request, const std::string& token) {
    const std::string expected = "Bearer " + token;
    return request.authorization.size() == expected.size() &&
           sodium_memcmp(request.authorization.data(), expected.data(), expected.size()) == 0;
}

}  // namespace

HttpRoutes player_routes(const Settings& settings, const netcode::Key& key,
                         const std::vector<netcode::Address>& public_addresses,
                         const StatusBoard& board) {
    const auto route = [&](const HttpRequest& request) {
        const std::string_view path = request.path();
        if (path == "/healthz" && is_read(request)) {
            return health_of(board);
        }
        if (path == "/play") {
            return request.wants_websocket ? HttpReply{.status = HttpReply::switching_protocols}
                                           : HttpReply::error(426, "/play takes a WebSocket");
        }
        if (path != "/join") {
            return HttpReply::error(404,
                                    "this port serves POST /join, /play and /healthz; the "
                                    "inspector is on the admin port");
        }
        if (request.method == "OPTIONS") {
            return HttpReply{.headers = {{"Access-Control-Allow-Headers", "content-type"}}};
        }
        return request.method == "POST" ? guest_token(settings, key, public_addresses)
                                        : HttpReply::error(405, "/join takes POST");
    };
    return [&settings, route](const HttpRequest& request) {
        if (request.origin.empty()) {
            return route(request);
        }
        if (!may_play_from(settings, request.origin)) {
            return HttpReply::error(403, "this origin is not in net.allowed_origins");
        }
        HttpReply reply = route(request);
        reply.headers.emplace_back("Access-Control-Allow-Origin", request.origin);
        return reply;
    };
}

HttpRoutes admin_routes(const Settings& settings, std::shared_ptr<inspector::PageServer> page,
                        const StatusBoard* board) {
    return [token = read_admin_token(settings), page = std::move(page),
            board](const HttpRequest& request) {
        // With no token, the Host is all that keeps a page whose name now points here from reading.
        if (token.empty() && !is_loopback_host(request.host)) {
            return HttpReply::error(403, "without admin.token_file, the Host must be loopback");
        }
        if (!request.origin.empty() && host_of(request.origin) != request.host) {
            return HttpReply::error(403, "requests from other origins are refused");
        }
        if (!is_read(request)) {
            return HttpReply::error(405, "this is the admin port, which takes only GET");
        }
        const std::string_view path = request.path();
        if (!token.empty() && (path.starts_with("/api") || path == "/metrics") &&
            !bears(request, token)) {
            HttpReply reply = HttpReply::error(401, "the admin token is missing or wrong");
            reply.headers.emplace_back("WWW-Authenticate", "Bearer");
            return reply;
        }
        if (board != nullptr && path == "/healthz") {
            return health_of(*board);
        }
        if (board != nullptr && path == "/metrics") {
            return HttpReply{200, "text/plain; version=0.0.4", metrics_text(board->read())};
        }
        if (page == nullptr) {
            return HttpReply::error(404, "the inspector needs recording.enabled");
        }
        inspector::PageReply reply = page->get(request.target);
        return HttpReply{reply.status,
                         std::move(reply.content_type),
                         std::move(reply.body),
                         {{"Content-Security-Policy",
                           "default-src 'self'; frame-ancestors 'none'; base-uri 'none'"},
                          {"Referrer-Policy", "no-referrer"}}};
    };
}

std::string read_admin_token(const Settings& settings) {
    const std::filesystem::path& path = settings.admin.token_file;
    if (path.empty()) {
        return {};
    }
    const auto refusal = [&](std::string_view fault) {
        return std::invalid_argument(
            fmt::format("admin.token_file {}: {}; make one with `ambit-server keygen > FILE`",
                        text::escaped(path.string()), fault));
    };
    std::string token;
    try {
        token = text::trimmed(text::decode(text::read_bytes(path, {65536, "bytes"})));
    } catch (const std::invalid_argument& error) {
        throw refusal(error.what());
    }
    // A header carries nothing else, so a token with any other letter could never be shown.
    const bool is_plain = std::all_of(token.begin(), token.end(),
                                      [](char letter) { return letter > ' ' && letter <= '~'; });
    if (token.size() < min_token_bytes || token.size() > max_token_bytes || !is_plain) {
        throw refusal(fmt::format("it must hold one word of {} to {} ASCII characters",
                                  min_token_bytes, max_token_bytes));
    }
    return token;
}

}  // namespace ambit::net
