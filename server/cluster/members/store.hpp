#pragma once

#include "server/cluster/bus.hpp"

#include <functional>
#include <map>

namespace ambit::cluster {

/// The bus's key-value store, with a callback for each answer.
class Store {
public:
    using Answer = Bus::Answer;
    using Outcome = Answer::Outcome;
    using Action = Bus::Request::Action;
    using Then = std::function<void(const Answer&)>;

    explicit Store(Bus& bus) : bus_(bus) {}

    void ask(Bus::Request request, Then then = {}) {
        request.id = next_id_++;
        waiting_.emplace(request.id, std::move(then));
        bus_.ask(std::move(request));
    }
    void read(std::string key, Then then) { ask({.key = std::move(key)}, std::move(then)); }
    void compare_and_set(std::string key, std::string value, std::uint64_t revision, Then then) {
        ask({0, Action::write, std::move(key), std::move(value), revision}, std::move(then));
    }
    void erase(std::string key) {
        ask({.action = Action::erase, .key = std::move(key), .is_bulk = true});
    }

    void take(const Answer& answer) {
        if (const auto waiting = waiting_.extract(answer.id); waiting && waiting.mapped()) {
            waiting.mapped()(answer);
        }
    }
    [[nodiscard]] bool is_idle() const { return waiting_.empty(); }

private:
    Bus& bus_;
    std::uint64_t next_id_ = 1;
    std::map<std::uint64_t, Then> waiting_;
};

}  // namespace ambit::cluster
