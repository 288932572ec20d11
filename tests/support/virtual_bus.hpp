#pragma once

#include "server/cluster/bus.hpp"
#include "tests/support/dice.hpp"

#include <functional>
#include <map>
#include <memory>

namespace ambit::test {

/// Stands in for NATS on a virtual clock, and can be far worse than it.
class VirtualBus {
public:
    struct Conditions {
        /// The shares of messages, requests and answers that are lost; and of messages that come
        /// twice.
        float loss = 0;
        float repeats = 0;
        /// Each takes a random time up to this, so they overtake each other.
        float max_delay_s = 0;
    };

    /// One node's connection.
    class Port final : public cluster::Bus {
    public:
        explicit Port(VirtualBus& bus) : bus_(bus) {}

        void listen(cluster::NodeNumber node) override { node_ = node; }
        void send(cluster::NodeNumber to, std::string message) override;
        void ask(Request request) override;
        void poll(std::vector<std::string>& messages, std::vector<Answer>& answers) override;

        /// Has a message arrive, as if another node had sent it.
        void inject(std::string message) { messages_.emplace(bus_.now_, std::move(message)); }

        bool is_cut = false;
        /// A planted fault: while it is cut off, it is told that its writes have succeeded.
        bool is_deceived = false;
        /// Shown each message that the node sends, and each part of a checkpoint, which they may
        /// change.
        std::function<void(std::string&)> intercepts;
        std::function<void(std::string&)> intercepts_bulk;

    private:
        friend class VirtualBus;

        VirtualBus& bus_;
        cluster::NodeNumber node_ = 0;
        /// By the time of arrival.
        std::multimap<double, std::string> messages_;
        std::multimap<double, Answer> answers_;
        /// When each request that has no answer yet will fail.
        std::map<std::uint64_t, double> deadlines_;
    };

    explicit VirtualBus(std::uint64_t seed) : dice_(seed) {}

    /// The port lasts as long as the bus does.
    Port& connect() { return *ports_.emplace_back(std::make_unique<Port>(*this)); }
    /// Does what is due by then. Call it before each node's tick.
    void advance(double now);
    /// Holds everything up for a while. A restart also loses what is on its way meanwhile.
    void freeze(double seconds) { frozen_until_ = now_ + seconds; }
    void restart(double seconds) { down_until_ = now_ + seconds; }

    [[nodiscard]] std::size_t keys() const { return store_.size(); }

    Conditions conditions;

private:
    struct Entry {
        std::uint64_t revision = 0;
        std::string value;
    };

    [[nodiscard]] bool loses(const Port& port);
    [[nodiscard]] double arrival();
    cluster::Bus::Answer serve(cluster::Bus::Request& request);

    Dice dice_;
    double now_ = 0;
    double frozen_until_ = 0;
    double down_until_ = 0;
    std::vector<std::unique_ptr<Port>> ports_;
    std::multimap<double, std::pair<Port*, cluster::Bus::Request>> requests_;
    std::map<std::string, Entry> store_;
    std::uint64_t revision_ = 0;
};

}  // namespace ambit::test
