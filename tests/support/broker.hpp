#pragma once

#include "tests/support/child.hpp"

namespace ambit::test {

/// A real `nats-server` on loopback and a free port, with JetStream. It is killed with this.
class Broker {
public:
    /// `config` is lines for its config file.
    explicit Broker(const std::string& config = "", bool has_jetstream = true);

    /// Such as nats://127.0.0.1:40123.
    [[nodiscard]] std::string url() const { return "nats://" + address_; }

    void kill();
    /// Starts it again after `kill`, with the same port and store.
    void start();
    /// It has stopped by the time that this returns.
    void freeze() const;
    void thaw() const;

private:
    TempFolder folder_;
    std::string address_;
    std::optional<Child> child_;
};

}  // namespace ambit::test
