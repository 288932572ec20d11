#include "server/net/nats/nats_bus.hpp"
#include "tests/support/broker.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <future>
#include <map>
#include <set>
#include <thread>

namespace ambit::test::brokered {
namespace {

using cluster::Bus;
using Action = Bus::Request::Action;
using Outcome = Bus::Answer::Outcome;

/// A bus, and all that has come from it.
class Node {
public:
    explicit Node(const Settings::Cluster& settings)
        : bus(net::connect_to_nats(settings,
                                   [this](const std::string& line) { notices += line + '\n'; })) {}

    template <typename Condition>
    void poll_until(const Condition& is_met) {
        for (int attempt = 0; !is_met(); ++attempt) {
            if (attempt == 30'000) {
                throw std::runtime_error("it never happened. The bus said:\n" + notices);
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            std::vector<Bus::Answer> arrived;
            bus->poll(messages, arrived);
            for (const Bus::Answer& answer : arrived) {
                EXPECT_TRUE(answers.emplace(answer.id, answer).second) << "it was answered twice";
            }
        }
    }

    void await_notice(const std::string& words) {
        poll_until([&] { return notices.find(words) != std::string::npos; });
    }

    std::uint64_t ask(Bus::Request request) {
        request.id = ++asked;
        bus->ask(std::move(request));
        return asked;
    }

    Bus::Answer answer_to(std::uint64_t id) {
        poll_until([&] { return answers.contains(id); });
        return answers.at(id);
    }

    Bus::Answer write(const std::string& key, const std::string& value,
                      std::optional<std::uint64_t> revision = {}) {
        return answer_to(ask({0, Action::write, key, value, revision}));
    }

    /// Asks again if the request fails, as it does until the line has reconnected.
    Bus::Answer read(const std::string& key, bool is_bulk = false) {
        Bus::Answer answer;
        poll_until([&] {
            answer = answer_to(ask({.key = key, .is_bulk = is_bulk}));
            return answer.outcome == Outcome::done;
        });
        return answer;
    }

    /// Once it hears itself, the broker has its subscription.
    void hear_self(cluster::NodeNumber own, const std::string& message) {
        poll_until([&] {
            bus->send(own, message);
            return has(message);
        });
    }

    [[nodiscard]] bool has(const std::string& message) const {
        return std::ranges::find(messages, message) != messages.end();
    }

    std::string notices;
    std::vector<std::string> messages;
    std::map<std::uint64_t, Bus::Answer> answers;
    std::uint64_t asked = 0;
    std::unique_ptr<Bus> bus;
};

Settings::Cluster at(const Broker& broker) {
    return {.nats = {broker.url()}};
}

void expect_refusal(const Settings::Cluster& settings, const std::string& cause) {
    try {
        net::connect_to_nats(settings, {}, std::chrono::milliseconds(100));
        ADD_FAILURE() << "it connected, in spite of: " << cause;
    } catch (const std::exception& error) {
        const std::string said = error.what();
        EXPECT_NE(said.find(cause), std::string::npos) << said;
        EXPECT_EQ(said.find("hush"), std::string::npos) << said;
    }
}

std::string longest_value() {
    std::string bytes(Bus::max_bytes, '\0');
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        bytes[i] = static_cast<char>(i % 257);
    }
    return bytes;
}

TEST(Nats, MessagesReachTheirNodeOrEveryoneInOneWorldOnThreads) {
    const Broker broker;
    Node a(at(broker));
    Node b(at(broker));
    Node stranger({.nats = {broker.url()}, .world = "other"});
    b.bus->listen(2);
    b.hear_self(2, "ready");

    a.bus->send(3, "for three");
    a.bus->send(2, longest_value() + 'x');
    a.bus->send(2, longest_value());
    a.bus->send(Bus::everyone, "goodbye");
    a.await_notice("it is too long");
    a.bus->send(2, "last words");
    a.bus.reset();
    b.poll_until([&] { return b.has("goodbye") && b.has("last words"); });
    std::erase(b.messages, "ready");
    EXPECT_EQ(b.messages.size(), 3);
    EXPECT_TRUE(b.has(longest_value()));
    stranger.hear_self(Bus::everyone, "alone");
    EXPECT_FALSE(stranger.has("goodbye"));
}

TEST(Nats, AWriteHappensOnlyAtTheRevisionThatItExpects) {
    const Broker broker;
    Node node(at(broker));
    EXPECT_EQ(node.read("lease.1").revision, 0);
    EXPECT_EQ(node.write("lease.1", "early", 7).outcome, Outcome::conflict);
    const Bus::Answer first = node.write("lease.1", "first", 0);
    EXPECT_EQ(first.outcome, Outcome::done);
    EXPECT_EQ(node.write("lease.1", "again", 0).outcome, Outcome::conflict);
    EXPECT_EQ(node.write("lease.2", "").outcome, Outcome::done);
    EXPECT_NE(node.read("lease.2").revision, 0);
    const Bus::Answer second = node.write("lease.1", "second", first.revision);
    EXPECT_GT(second.revision, first.revision);
    EXPECT_EQ(node.write("lease.1", "stale", first.revision).outcome, Outcome::conflict);
    EXPECT_EQ(node.read("lease.1").value, "second");
    EXPECT_EQ(node.read("lease.1").revision, second.revision);

    EXPECT_EQ(node.answer_to(node.ask({0, Action::erase, "lease.1"})).outcome, Outcome::done);
    EXPECT_EQ(node.read("lease.1").revision, 0);
    // The marker had the next revision, so this would be done if it had not been swept away.
    EXPECT_EQ(node.write("lease.1", "late", second.revision + 1).outcome, Outcome::conflict);
    EXPECT_EQ(node.write("lease.1", "anew", 0).outcome, Outcome::done);

    // With no wait in between, the write meets the marker.
    node.ask({0, Action::erase, "lease.1"});
    EXPECT_EQ(node.write("lease.1", "at once", 0).outcome, Outcome::done);
    EXPECT_EQ(node.read("lease.1").value, "at once");
    EXPECT_EQ(node.notices, "");
    EXPECT_EQ(node.write("lease.>", "wild").outcome, Outcome::failed);
}

TEST(Nats, NodesRaceToMakeTheBucketAndOneWinsAKeyOnThreads) {
    const Broker broker;
    std::vector<std::future<Outcome>> racers(4);
    for (std::future<Outcome>& racer : racers) {
        racer = std::async(std::launch::async,
                           [&] { return Node(at(broker)).write("world", "mine", 0).outcome; });
    }
    std::multiset<Outcome> outcomes;
    for (std::future<Outcome>& racer : racers) {
        outcomes.insert(racer.get());
    }
    EXPECT_EQ(outcomes.count(Outcome::done), 1);
    EXPECT_EQ(outcomes.count(Outcome::conflict), 3);
}

TEST(Nats, ARestartedBrokerKeepsTheStoreAndGetsNothingStaleOnThreads) {
    Broker broker;
    Node node(at(broker));
    node.bus->listen(1);
    const std::uint64_t part = node.ask({0, Action::write, "part", longest_value(), {}, true});
    ASSERT_EQ(node.answer_to(part).outcome, Outcome::done);
    const std::uint64_t revision = node.write("lease", "before", 0).revision;

    broker.kill();
    node.await_notice("lost the broker " + broker.url());
    node.bus->send(1, "stale");
    EXPECT_EQ(node.write("lease", "stale").outcome, Outcome::failed);
    broker.start();
    node.await_notice("found the broker " + broker.url());
    node.hear_self(1, "fresh");
    EXPECT_FALSE(node.has("stale"));
    EXPECT_EQ(node.read("lease").value, "before");
    EXPECT_EQ(node.write("lease", "after", revision).outcome, Outcome::done);
    EXPECT_TRUE(node.read("part", true).value == longest_value());
}

// A call that waited for the broker would never return, since this thread is the one to thaw it.
TEST(Nats, AFrozenBrokerHoldsNoCallUpAndEachRequestFailsOnceOnThreads) {
    const Broker broker;
    Node node(at(broker));
    Node leaver(at(broker));
    broker.freeze();
    for (int i = 0; i < 200; ++i) {
        node.bus->send(9, std::string(Bus::max_bytes, 'x'));
    }
    for (int i = 0; i < 600; ++i) {
        node.ask({.key = "part", .is_bulk = i % 10 != 0});
    }
    leaver.bus.reset();
    node.poll_until([&] { return node.answers.size() == node.asked; });
    for (const auto& [id, answer] : node.answers) {
        EXPECT_EQ(answer.outcome, Outcome::failed) << id;
    }
    node.await_notice("its queue is full");
    node.await_notice("too many are waiting");
    node.await_notice("lost the broker");

    broker.thaw();
    node.hear_self(Bus::everyone, "thawed");
    EXPECT_EQ(node.read("lease").revision, 0);
    EXPECT_EQ(node.write("lease", "thawed", 0).outcome, Outcome::done);
}

TEST(Nats, MovesFromAFrozenBrokerToTheNext) {
    const Broker first;
    const Broker second;
    Node node({.nats = {first.url(), second.url()}});
    first.freeze();
    node.await_notice("lost the broker " + first.url() + ": it does not answer");
    node.await_notice("found the broker " + second.url());
    node.hear_self(Bus::everyone, "moved");
}

TEST(Nats, SaysWhyABrokerWillNotDo) {
    expect_refusal(at(Broker("", false)), "JetStream is off");
    expect_refusal(at(Broker("max_payload: 512KB")), "max_payload is 524288 bytes");
    Broker broker;
    expect_refusal({.nats = {broker.url()}, .replicas = 3}, "cluster.replicas = 3");
    expect_refusal({.nats = {"tls" + broker.url().substr(4)}}, "it does not offer TLS");
    broker.kill();
    expect_refusal(at(broker), broker.url() + ": no broker can be reached");
}

TEST(Nats, SignsInWithAPasswordATokenOrAnNKey) {
    // The seed is 32 zero bytes.
    const std::string nkey = "UA5WUJ54Z23KILLCUOUNAKTPBVZWKMQVO4O6EQ5GHLAERIMLLHNCTYM5";
    const std::string seed = "SUAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEQ";
    const TempFolder folder;
    const std::filesystem::path secret = folder.write("secret", "hush \"a\\b\"\n");
    const std::filesystem::path wrong = folder.write("wrong", "hush\n");
    const Broker broker(R"(authorization { users = [
        { user: node, password: 'hush "a\b"', permissions: {
            subscribe: ["ambit.world.>"]
            publish: ["ambit.world.>", "$KV.ambit-world.>", "$JS.API.STREAM.*.KV_ambit-world",
                      "$JS.API.STREAM.MSG.*.KV_ambit-world"] } }
        { nkey: )" + nkey +
                        " } ] }");

    Settings::Cluster settings{.nats = {broker.url()}, .user = "node", .password_file = secret};
    Node node(settings);
    node.hear_self(Bus::everyone, "in");
    EXPECT_EQ(node.write("key", "value", 0).outcome, Outcome::done);
    EXPECT_EQ(node.answer_to(node.ask({0, Action::erase, "key"})).outcome, Outcome::done);
    EXPECT_EQ(node.read("key").revision, 0);
    EXPECT_EQ(node.notices, "");
    settings.world = "other";
    expect_refusal(settings, "does not permit this user");
    settings.password_file = wrong;
    expect_refusal(settings, "it refused this node's credentials");
    settings.password_file = folder.path() / "missing";
    expect_refusal(settings, "cluster.password_file");
    expect_refusal(at(broker), "it refused this node's credentials");

    settings = {.nats = {broker.url()}, .nkey = nkey, .nkey_seed_file = folder.write("seed", seed)};
    EXPECT_EQ(Node(settings).write("key", "signed", 0).outcome, Outcome::done);
    settings.nkey_seed_file = wrong;
    expect_refusal(settings, broker.url());

    const Broker with_token("authorization { token: hush }");
    EXPECT_EQ(Node({.nats = {with_token.url()}, .token_file = wrong}).write("key", "").outcome,
              Outcome::done);
}

TEST(Nats, ChecksTheBrokersCertificateAndShowsItsOwn) {
    const TempFolder folder;
    const auto certify = [&](const std::string& name) {
        const std::string file = folder.path() / name;
        const std::string command =
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=" +
            name + " -addext subjectAltName=IP:127.0.0.1 -out '" + file + "' -keyout '" + file +
            ".key' 2>/dev/null";
        // NOLINTNEXTLINE(bugprone-command-processor): it is how an operator makes one.
        EXPECT_EQ(std::system(command.c_str()), 0);
        return file;
    };
    const std::string brokers = certify("broker");
    const std::string own = certify("node");
    const Broker broker("tls { cert_file: '" + brokers + "', key_file: '" + brokers +
                        ".key', ca_file: '" + own + "', verify: true }");

    Settings::Cluster settings{.nats = {broker.url()},
                               .tls_ca_file = brokers,
                               .tls_cert_file = own,
                               .tls_key_file = own + ".key"};
    Node node(settings);
    EXPECT_EQ(node.write("key", longest_value(), 0).outcome, Outcome::done);
    EXPECT_TRUE(node.read("key").value == longest_value());

    expect_refusal({.nats = {broker.url()}, .tls_ca_file = brokers}, "certificate");
    settings.tls_ca_file = own;
    expect_refusal(settings, "TLS failed");
    settings.tls_ca_file = brokers;
    settings.nats = {"tls://localhost" + broker.url().substr(broker.url().rfind(':'))};
    expect_refusal(settings, "hostname mismatch");
    settings.tls_key_file = brokers + ".key";
    expect_refusal(settings, "cluster.tls_key_file");
}

}  // namespace
}  // namespace ambit::test::brokered
