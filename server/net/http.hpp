#pragma once

#include <functional>
#include <string>
#include <vector>

namespace ambit::net {

/// What a route may know of a request. A header that is absent is empty.
struct HttpRequest {
    std::string method;
    /// The path and the query.
    std::string target;
    std::string host;
    std::string origin;
    std::string authorization;
    bool wants_websocket = false;

    [[nodiscard]] std::string_view path() const {
        return std::string_view(target).substr(0, target.find('?'));
    }
};

struct HttpReply {
    /// The status that takes up a request for a WebSocket.
    static constexpr int switching_protocols = 101;

    int status = 200;
    std::string content_type = "application/json";
    std::string body;
    std::vector<std::pair<std::string, std::string>> headers;

    /// `cause` is our own text, with nothing in it to escape.
    static HttpReply error(int status, const std::string& cause) {
        return {.status = status, .body = R"({"error":")" + cause + "\"}\n"};
    }
};

using HttpRoutes = std::function<HttpReply(const HttpRequest&)>;

}  // namespace ambit::net
