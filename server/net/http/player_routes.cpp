#include "proto/tokens/tokens.hpp"
#include "server/net/http/address_limits.hpp"
#include "server/net/http/routes.hpp"
#include "server/net/process.hpp"

#include <fmt/format.h>

#include <cmath>

namespace ambit::net {
namespace {

bool may_play_from(const Settings& settings, const std::string& origin) {
    const std::vector<std::string>& allowed = settings.net.allowed_origins;
    if (allowed.empty()) {
        return is_loopback_host(host_of(origin));
    }
    return std::any_of(allowed.begin(), allowed.end(),
                       [&](const std::string& each) { return each == "*" || each == origin; });
}

class PlayerRoutes {
public:
    PlayerRoutes(const AccessBoard& access, const std::vector<netcode::Address>& addresses,
                 const StatusBoard& board)
        : access_(access), addresses_(addresses), board_(board) {}

    HttpReply operator()(const HttpRequest& request) {
        const std::shared_ptr<const Access> access = access_.read();
        if (request.origin.empty()) {
            return route(request, *access);
        }
        if (!may_play_from(access->settings, request.origin)) {
            return HttpReply::error(403, "this origin is not in net.allowed_origins");
        }
        return route(request, *access).with("Access-Control-Allow-Origin", request.origin);
    }

private:
    HttpReply route(const HttpRequest& request, const Access& access) {
        const std::string_view path = request.path();
        if (path == "/healthz") {
            return health_of(board_, request);
        }
        // A page is not shown the cause of a refusal unless its preflight has passed.
        if (path == "/join" && request.method == "OPTIONS") {
            return HttpReply().with("Access-Control-Allow-Headers", "content-type");
        }
        if (request.over_limit) {
            return *request.over_limit;
        }
        if (path == "/play") {
            return request.wants_websocket ? HttpReply{.status = HttpReply::switching_protocols}
                                           : HttpReply::error(426, "/play takes a WebSocket")
                                                 .with("Upgrade", "websocket")
                                                 .with("Connection", "Upgrade");
        }
        if (path != "/join") {
            return HttpReply::error(404,
                                    "this port serves POST /join, /play and /healthz; the "
                                    "inspector is on the admin port");
        }
        return request.method == "POST"
                   ? guest_token(request, access)
                   : HttpReply::error(405, "/join takes POST").with("Allow", "POST, OPTIONS");
    }

    HttpReply guest_token(const HttpRequest& request, const Access& access) {
        const Settings& settings = access.settings;
        if (!*settings.auth.guests) {
            return HttpReply::error(
                403, "this server takes no guests; get a token from the game's backend");
        }
        const ServerStatus status = board_.read();
        if (status.draining) {
            return HttpReply::error(503, "the server takes no new players, and will stop");
        }
        if (const double wait_s = guest_tokens_.take(
                request.caller, settings.auth.guest_tokens_per_minute, steady_seconds());
            wait_s > 0) {
            return HttpReply::error(429, "too many guest tokens for this address; try again soon")
                .with("Retry-After", fmt::format("{:.0f}", std::ceil(wait_s)));
        }
        const std::uint64_t id = netcode::random_u64() | protocol::guest_bit;
        const std::string token =
            protocol::mint_base64({.client_id = id,
                                   .addresses = addresses_,
                                   .timeout_s = settings.net.timeout_s,
                                   .lifetime_s = settings.auth.token_lifetime_s},
                                  access.key, minting_time(status));
        return {.body = fmt::format(R"({{"token":"{}","client_id":"{}","websocket":"/play"}})"
                                    "\n",
                                    token, id)};
    }

    /// If the clock has been set back, a token with its time would seem to be from an earlier run,
    /// or to have expired.
    static std::uint64_t minting_time(const ServerStatus& status) {
        const auto time = std::max(std::chrono::system_clock::now(), status.latest_utc);
        return std::chrono::floor<std::chrono::seconds>(time.time_since_epoch()).count();
    }

    const AccessBoard& access_;
    const std::vector<netcode::Address>& addresses_;
    const StatusBoard& board_;
    MinuteQuota guest_tokens_;
};

}  // namespace

HttpRoutes player_routes(const AccessBoard& access,
                         const std::vector<netcode::Address>& public_addresses,
                         const StatusBoard& board) {
    return PlayerRoutes(access, public_addresses, board);
}

HttpReply health_of(const StatusBoard& board, const HttpRequest& request) {
    if (!request.is_read()) {
        return HttpReply::error(405, "/healthz takes GET").with("Allow", "GET, HEAD");
    }
    const ServerStatus status = board.read();
    if (status.stopping || status.draining) {
        return HttpReply::error(
            503, status.stopping ? "the server is stopping" : "the server is draining");
    }
    if (status.paused) {
        return HttpReply::error(503, "the node holds no lease in its cluster");
    }
    if (std::chrono::steady_clock::now() - status.last_tick > std::chrono::seconds(3)) {
        return HttpReply::error(503, "the tick has stalled");
    }
    return {.body = fmt::format(R"({{"ticks":{},"late_ticks":{},"clients":{},"overload":{}}})"
                                "\n",
                                status.ticks, status.late_ticks, status.clients,
                                static_cast<int>(status.overload))};
}

}  // namespace ambit::net
