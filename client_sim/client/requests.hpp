#pragma once

#include <ambit/client/client.hpp>

#include <set>

namespace ambit::client {

/// The requests that await their replies. Each callback is called once, and may make more.
class Requests {
public:
    using Callback = std::function<void(const Reply&)>;

    static constexpr std::size_t max_waiting = 1024;

    [[nodiscard]] bool is_full() const { return waiting_.size() >= max_waiting; }
    [[nodiscard]] std::uint64_t next_number() const { return next_number_; }

    /// Takes the next number. At the deadline, the request ends with this outcome and error, which
    /// must be a literal.
    void add(Callback callback, double deadline, Reply::Outcome outcome, std::string_view error);
    void answer(std::uint64_t number, const Reply& reply);
    void expire(double now);
    void lose_link();

    [[nodiscard]] double next_deadline() const {
        return deadlines_.empty() ? HUGE_VAL : deadlines_.begin()->first;
    }

private:
    struct Waiting {
        Callback callback;
        double deadline = 0;
        Reply failure;
    };

    void fail_due(double until, const std::optional<Reply>& in_place_of_timeout);

    std::uint64_t next_number_ = 1;
    std::map<std::uint64_t, Waiting> waiting_;
    std::set<std::pair<double, std::uint64_t>> deadlines_;
};

}  // namespace ambit::client
