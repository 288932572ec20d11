#include "server/net/nats/nats_bus.hpp"

#include "server/net/nats/bucket.hpp"
#include "server/net/nats/store.hpp"

#include <algorithm>
#include <iterator>

namespace ambit::net {
namespace nats {
namespace {

/// A lease is renewed five times a second and lasts for seconds, so it survives several of these.
constexpr Store::Limits ordinary_limits{std::chrono::milliseconds(500), 4096, 4096};
/// Few are under way at once, so that pings are not left behind megabytes of them. At most 256 MiB
/// can wait.
constexpr Store::Limits bulk_limits{std::chrono::seconds(3), 4, 512};
/// A message that has not left by then is about a world that has moved on.
constexpr std::chrono::milliseconds message_lifetime(500);

/// Messages that have arrived, until the tick takes them. When it is full, new ones are dropped.
class Inbox {
public:
    explicit Inbox(Notices& notices) : notices_(notices) {}

    void add(std::string message) {
        const std::scoped_lock lock(mutex_);
        if (messages_.size() == max_messages || bytes_ + message.size() > max_bytes) {
            notices_.complain("a message from the broker was dropped: the tick is too far behind");
            return;
        }
        bytes_ += message.size();
        messages_.push_back(std::move(message));
    }

    void move_to(std::vector<std::string>& messages) {
        const std::scoped_lock lock(mutex_);
        std::ranges::move(messages_, std::back_inserter(messages));
        messages_.clear();
        bytes_ = 0;
    }

private:
    static constexpr std::size_t max_messages = 65536;
    static constexpr std::size_t max_bytes = std::size_t{64} * 1024 * 1024;

    Notices& notices_;
    std::mutex mutex_;
    std::vector<std::string> messages_;
    std::size_t bytes_ = 0;
};

/// Messages, ordinary requests and bulk requests each have a connection, so none waits for another.
class NatsBus final : public cluster::Bus {
public:
    NatsBus(const Settings::Cluster& settings, std::function<void(const std::string&)> notify,
            Clock::duration patience)
        : notify_(std::move(notify)),
          names_(settings.world),
          endpoints_(endpoints_for(settings)),
          setup_(set_up(settings.replicas, patience)),
          line_(setup_, Line::Voice::announces, names_.subject_of(everyone),
                [this](std::string_view, std::string_view body) { inbox_.add(std::string(body)); }),
          ordinary_(setup_, names_, ordinary_limits),
          bulk_(setup_, names_, bulk_limits) {}

    ~NatsBus() override {
        line_.begin_stop();
        ordinary_.begin_stop();
        bulk_.begin_stop();
    }

    void listen(cluster::NodeNumber node) override { line_.subscribe(names_.subject_of(node)); }

    void send(cluster::NodeNumber to, std::string message) override {
        if (message.size() > max_bytes) {
            notices_.complain("a message for the broker was dropped: it is too long");
            return;
        }
        line_.post({.subject = names_.subject_of(to),
                    .body = std::move(message),
                    .deadline = Clock::now() + message_lifetime});
    }

    void ask(Request request) override {
        Store& store = request.is_bulk ? bulk_ : ordinary_;
        store.ask(std::move(request));
    }

    void poll(std::vector<std::string>& messages, std::vector<Answer>& answers) override {
        inbox_.move_to(messages);
        ordinary_.poll(answers);
        bulk_.poll(answers);
        for (const std::string& line : notices_.take()) {
            notify_(line);
        }
    }

private:
    Line::Setup set_up(std::uint32_t replicas, Clock::duration patience) {
        const Line::Setup setup{endpoints_, notices_, patience};
        ensure_bucket(setup, names_, replicas);
        return setup;
    }

    const std::function<void(const std::string&)> notify_;
    const Names names_;
    const std::vector<Endpoint> endpoints_;
    Notices notices_;
    Inbox inbox_{notices_};
    const Line::Setup setup_;
    Line line_;
    Store ordinary_;
    Store bulk_;
};

}  // namespace
}  // namespace nats

std::unique_ptr<cluster::Bus> connect_to_nats(const Settings::Cluster& settings,
                                              std::function<void(const std::string&)> notify,
                                              std::chrono::milliseconds patience) {
    return std::make_unique<nats::NatsBus>(settings, std::move(notify), patience);
}

}  // namespace ambit::net
