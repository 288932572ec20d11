#include "client_sim/client/requests.hpp"

namespace ambit::client {

void Requests::add(Callback callback, double deadline, Reply::Outcome outcome,
                   std::string_view error) {
    deadlines_.emplace(deadline, next_number_);
    waiting_[next_number_++] = {std::move(callback), deadline, {outcome, error}};
}

void Requests::answer(std::uint64_t number, const Reply& reply) {
    if (const auto node = waiting_.extract(number)) {
        deadlines_.erase({node.mapped().deadline, number});
        if (node.mapped().callback) {
            node.mapped().callback(reply);
        }
    }
}

void Requests::expire(double now) {
    fail_due(now, std::nullopt);
}

void Requests::lose_link() {
    fail_due(HUGE_VAL, Reply{Reply::Outcome::link_lost, "the link to the server was lost"});
}

void Requests::fail_due(double until, const std::optional<Reply>& in_place_of_timeout) {
    // They are listed first, so that a callback which always tries again cannot keep this going.
    std::vector<std::pair<std::uint64_t, Reply>> due;
    for (auto next = deadlines_.begin(); next != deadlines_.end() && next->first <= until; ++next) {
        const Reply& failure = waiting_.at(next->second).failure;
        const bool was_sent = failure.outcome == Reply::Outcome::timed_out;
        due.emplace_back(next->second, was_sent ? in_place_of_timeout.value_or(failure) : failure);
    }
    for (const auto& [number, failure] : due) {
        answer(number, failure);
    }
}

}  // namespace ambit::client
