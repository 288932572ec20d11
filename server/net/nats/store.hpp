#pragma once

#include "server/net/nats/line.hpp"
#include "server/net/nats/store_api.hpp"

#include <deque>
#include <map>

namespace ambit::net::nats {

/// Requests to the world's bucket, over a line of their own. They are sent in order, and none waits
/// for another's reply unless `max_under_way` are waiting already.
class Store {
public:
    using Request = cluster::Bus::Request;
    using Answer = cluster::Bus::Answer;

    struct Limits {
        /// From `ask` to the answer `failed`.
        Clock::duration timeout;
        std::size_t max_under_way;
        /// With this many unanswered, a further request fails at once.
        std::size_t max_requests;
    };

    Store(const Line::Setup& setup, const Names& names, const Limits& limits);

    void ask(Request request);
    void poll(std::vector<Answer>& answers);
    void begin_stop() { line_.begin_stop(); }

private:
    /// An erasure marks the key, and then sweeps the marker away. So a write that expects no value
    /// may meet a marker. It then inspects the key, and writes over that marker.
    enum class Step : std::uint8_t { read, write, inspect, mark, sweep };

    struct Job {
        Request request;
        Clock::time_point deadline;
        Step step = Step::read;
        std::uint64_t connection = 0;
    };

    void receive(std::string_view subject, std::string_view body);

    // These are called with the mutex held.
    void start_waiting_jobs();
    void send(Job job, Step step, Letter letter);
    void write(Job job, std::optional<std::uint64_t> revision);
    void advance(Job job, Reply reply);
    void fail(const Job& job, const std::string& cause);

    const Names names_;
    const Limits limits_;
    Notices& notices_;
    /// A reply comes to this and a serial number.
    const std::string reply_prefix_;

    std::mutex mutex_;
    std::deque<Job> waiting_;
    std::map<std::uint64_t, Job> under_way_;
    std::uint64_t last_serial_ = 0;
    std::vector<Answer> answers_;

    /// Last, since its threads use the rest.
    Line line_;
};

}  // namespace ambit::net::nats
