#include "tests/support/virtual_bus.hpp"

#include <stdexcept>

namespace ambit::test {
namespace {

using Action = cluster::Bus::Request::Action;
using Outcome = cluster::Bus::Answer::Outcome;

constexpr double request_timeout_s = 0.5;

void check_size(const std::string& bytes) {
    if (bytes.size() > cluster::Bus::max_bytes) {
        throw std::logic_error("a message or a value is too large for the bus");
    }
}

}  // namespace

bool VirtualBus::loses(const Port& port) {
    return port.is_cut || now_ < down_until_ ||
           (conditions.loss > 0 && dice_.chance(conditions.loss));
}

double VirtualBus::arrival() {
    return std::max(now_, frozen_until_) +
           (conditions.max_delay_s > 0 ? dice_.between(0, conditions.max_delay_s) : 0);
}

void VirtualBus::Port::send(cluster::NodeNumber to, std::string message) {
    check_size(message);
    if (intercepts) {
        intercepts(message);
    }
    for (const std::unique_ptr<Port>& port : bus_.ports_) {
        if (is_cut || (to != everyone && port->node_ != to) || bus_.loses(*port)) {
            continue;
        }
        port->messages_.emplace(bus_.arrival(), message);
        if (bus_.conditions.repeats > 0 && bus_.dice_.chance(bus_.conditions.repeats)) {
            port->messages_.emplace(bus_.arrival(), message);
        }
    }
}

void VirtualBus::Port::ask(Request request) {
    check_size(request.value);
    if (intercepts_bulk && request.is_bulk && request.action == Action::write) {
        intercepts_bulk(request.value);
    }
    deadlines_[request.id] = bus_.now_ + request_timeout_s;
    if (is_cut && is_deceived && request.action == Action::write) {
        answers_.emplace(bus_.now_,
                         Answer{request.id, Outcome::done, request.revision.value_or(0) + 1});
    } else if (!bus_.loses(*this)) {
        bus_.requests_.emplace(bus_.arrival(), std::pair(this, std::move(request)));
    }
}

void VirtualBus::Port::poll(std::vector<std::string>& messages, std::vector<Answer>& answers) {
    while (!messages_.empty() && messages_.begin()->first <= bus_.now_) {
        messages.push_back(std::move(messages_.extract(messages_.begin()).mapped()));
    }
    while (!answers_.empty() && answers_.begin()->first <= bus_.now_) {
        Answer answer = std::move(answers_.extract(answers_.begin()).mapped());
        if (deadlines_.erase(answer.id) != 0) {
            answers.push_back(std::move(answer));
        }
    }
    std::erase_if(deadlines_, [&](const auto& entry) {
        if (entry.second <= bus_.now_) {
            answers.push_back({entry.first, Outcome::failed});
        }
        return entry.second <= bus_.now_;
    });
}

void VirtualBus::advance(double now) {
    now_ = now;
    while (!requests_.empty() && requests_.begin()->first <= now) {
        auto [port, request] = std::move(requests_.extract(requests_.begin()).mapped());
        cluster::Bus::Answer answer = serve(request);
        if (!loses(*port)) {
            port->answers_.emplace(arrival(), std::move(answer));
        }
    }
}

cluster::Bus::Answer VirtualBus::serve(cluster::Bus::Request& request) {
    const auto found = store_.find(request.key);
    const std::uint64_t revision = found != store_.end() ? found->second.revision : 0;
    if (request.action == Action::read) {
        return {request.id, Outcome::done, revision, revision != 0 ? found->second.value : ""};
    }
    if (request.action == Action::erase) {
        store_.erase(request.key);
        return {request.id, Outcome::done};
    }
    if (request.revision.value_or(revision) != revision) {
        return {request.id, Outcome::conflict};
    }
    store_[request.key] = {++revision_, std::move(request.value)};
    return {request.id, Outcome::done, revision_};
}

}  // namespace ambit::test
