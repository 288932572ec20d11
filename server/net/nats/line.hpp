#pragma once

#include "server/net/nats/connection.hpp"

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace ambit::net::nats {

/// A connection that mends itself, on a thread that does all the waiting. When one broker dies or
/// falls silent it moves to the next, for ever. Any thread may make these calls, and none waits.
class Line {
public:
    struct Setup {
        std::span<const Endpoint> endpoints;
        Notices& notices;
        /// For the first connection, which the constructor waits for.
        Clock::duration patience;
    };

    /// Whether to tell the operator when the broker is lost and found. One line is enough for that.
    enum class Voice : std::uint8_t { quiet, announces };

    /// It is subscribed to `subject` when this returns. Throws BrokerError.
    Line(const Setup& setup, Voice voice, std::string subject, Receiver receiver);
    ~Line();

    /// This takes effect before any letter that is posted later.
    void subscribe(std::string subject);
    /// Drops the letter if there is no connection or the queue is full.
    void post(Letter letter);
    /// Counts the connections made, or is 0 while there is none. An answer to a letter can come
    /// only while this stays the same.
    [[nodiscard]] std::uint64_t connection_number() const { return number_; }
    /// Starts to send what is queued and to close, so that several lines can do so at once.
    void begin_stop();

private:
    static constexpr std::size_t max_queued_letters = 16384;
    static constexpr std::size_t max_queued_bytes = std::size_t{32} * 1024 * 1024;

    void run(std::unique_ptr<Connection> connection);
    /// Returns when the line is to stop, and throws when the connection is lost.
    void serve(Connection& connection, std::size_t subscribed);
    /// Null if the line is to stop.
    std::unique_ptr<Connection> reconnect(const Endpoint& lost);
    void announce(std::string line);

    const Setup setup_;
    const Voice voice_;
    const Receiver receiver_;
    std::atomic<std::uint64_t> number_ = 1;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::string> subjects_;
    std::vector<Letter> queue_;
    std::size_t queued_bytes_ = 0;
    bool is_stopping_ = false;

    std::thread thread_;
};

}  // namespace ambit::net::nats
