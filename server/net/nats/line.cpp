#include "server/net/nats/line.hpp"

#include <algorithm>
#include <utility>

namespace ambit::net::nats {
namespace {

/// How often an idle line looks at its connection.
constexpr std::chrono::milliseconds watch_interval(20);
/// The least time from one attempt to connect to the next.
constexpr std::chrono::milliseconds redial_interval(50);

}  // namespace

Line::Line(const Setup& setup, Voice voice, std::string subject, Receiver receiver)
    : setup_(setup), voice_(voice), receiver_(std::move(receiver)), subjects_{std::move(subject)} {
    std::unique_ptr<Connection> connection = Connection::to_any(setup.endpoints, setup.patience);
    try {
        connection->subscribe(subjects_.front(), receiver_, setup.notices);
        connection->flush();
    } catch (const BrokerError& error) {
        throw BrokerError("lost the broker " + connection->endpoint().url + ": " + error.what(),
                          error.may_pass);
    }
    if (connection->lacks_permission()) {
        throw BrokerError(no_permission, false);
    }
    thread_ = std::thread(&Line::run, this, std::move(connection));
}

Line::~Line() {
    begin_stop();
    thread_.join();
}

void Line::begin_stop() {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
    changed_.notify_one();
}

void Line::subscribe(std::string subject) {
    const std::scoped_lock lock(mutex_);
    if (std::ranges::find(subjects_, subject) == subjects_.end()) {
        subjects_.push_back(std::move(subject));
        changed_.notify_one();
    }
}

void Line::post(Letter letter) {
    std::unique_lock lock(mutex_);
    if (number_ == 0) {
        return;
    }
    if (queue_.size() == max_queued_letters ||
        queued_bytes_ + letter.body.size() > max_queued_bytes) {
        setup_.notices.complain("a message for the broker was dropped: its queue is full");
        return;
    }
    queued_bytes_ += letter.body.size();
    queue_.push_back(std::move(letter));
    lock.unlock();
    changed_.notify_one();
}

void Line::announce(std::string line) {
    if (voice_ == Voice::announces) {
        setup_.notices.say(std::move(line));
    }
}

void Line::run(std::unique_ptr<Connection> connection) {
    for (std::uint64_t count = 1; connection; ++count) {
        const Endpoint& endpoint = connection->endpoint();
        number_ = count;
        try {
            serve(*connection, count == 1 ? 1 : 0);
            return;
        } catch (const BrokerError& error) {
            const std::scoped_lock lock(mutex_);
            number_ = 0;
            queue_.clear();
            queued_bytes_ = 0;
            announce("lost the broker " + endpoint.url + ": " + error.what());
        }
        connection.reset();
        connection = reconnect(endpoint);
    }
}

void Line::serve(Connection& connection, std::size_t subscribed) {
    if (subscribed == 0) {
        announce("found the broker " + connection.endpoint().url);
    }
    for (bool is_last = false; !is_last;) {
        std::unique_lock lock(mutex_);
        changed_.wait_for(lock, watch_interval, [&] {
            return is_stopping_ || !queue_.empty() || subscribed < subjects_.size();
        });
        const std::span added = std::span(subjects_).subspan(subscribed);
        const std::vector<std::string> subjects(added.begin(), added.end());
        const std::vector<Letter> letters = std::exchange(queue_, {});
        subscribed = subjects_.size();
        queued_bytes_ = 0;
        is_last = is_stopping_;
        lock.unlock();

        connection.check();
        for (const std::string& subject : subjects) {
            connection.subscribe(subject, receiver_, setup_.notices);
        }
        for (const Letter& letter : letters) {
            if (Clock::now() < letter.deadline) {
                connection.publish(letter);
            } else {
                setup_.notices.complain("a message for the broker was dropped: it waited too long");
            }
        }
        if (connection.lacks_permission()) {
            setup_.notices.complain(no_permission);
        }
    }
    connection.flush();
}

// A frozen broker's system still accepts a connection, and the attempt then waits for its greeting.
// So with one broker an attempt is nearly always under way, and succeeds as soon as it thaws.
std::unique_ptr<Connection> Line::reconnect(const Endpoint& lost) {
    auto index = static_cast<std::size_t>(&lost - setup_.endpoints.data());
    for (Clock::time_point due = Clock::now();;) {
        if (std::unique_lock lock(mutex_);
            changed_.wait_until(lock, due, [this] { return is_stopping_; })) {
            return nullptr;
        }
        due = Clock::now() + redial_interval;
        const Endpoint& endpoint = setup_.endpoints[++index % setup_.endpoints.size()];
        try {
            return std::make_unique<Connection>(endpoint);
        } catch (const BrokerError& error) {
            if (!error.may_pass) {
                setup_.notices.complain("cannot use " + endpoint.url + ": " + error.what());
            }
        }
    }
}

}  // namespace ambit::net::nats
