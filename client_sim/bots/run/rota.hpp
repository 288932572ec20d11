#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace ambit::sim {

/// Takes turns among some servers, and passes over those that have lately failed.
class Rota {
public:
    static constexpr double rest_s = 10;

    explicit Rota(std::size_t count) : servers_(count) {}

    /// Whose turn it is. There must be at least one server.
    std::size_t next(double now) {
        if (!skip_to([now](const Server& each) { return now >= each.rests_until; })) {
            skip_to([](const Server& each) { return !each.is_failing; });
        }
        return turn_++ % servers_.size();
    }

    /// Notes a failure. False once every server has failed with no success in between.
    bool fail(std::size_t index, double now) {
        servers_[index] = {now + rest_s, true};
        return !std::ranges::all_of(servers_, &Server::is_failing);
    }

    /// Notes a success at any of them.
    void succeed() {
        for (Server& each : servers_) {
            each.is_failing = false;
        }
    }

private:
    struct Server {
        double rests_until = -HUGE_VAL;
        bool is_failing = false;
    };

    /// If there is none, it comes round to where it began.
    template <class Predicate>
    bool skip_to(Predicate is_fit) {
        for (std::size_t left = servers_.size(); left != 0; --left, ++turn_) {
            if (is_fit(servers_[turn_ % servers_.size()])) {
                return true;
            }
        }
        return false;
    }

    std::vector<Server> servers_;
    std::size_t turn_ = 0;
};

}  // namespace ambit::sim
