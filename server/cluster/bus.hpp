#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ambit::cluster {

/// Counts the nodes that have joined a world, from 1. A node that restarts gets a new number.
using NodeNumber = std::uint32_t;

/// All that the nodes of one world share: messages, which may be lost, late or repeated, and a
/// key-value store, which is durable. It is NATS, or a test's stand-in.
///
/// The tick's thread makes every call, so none may wait.
class Bus {
public:
    /// The most in a message or a value. A broker's default limit is twice this.
    static constexpr std::size_t max_bytes = 512 * 1024;
    static constexpr NodeNumber everyone = 0;

    struct Request {
        enum class Action : std::uint8_t { read, write, erase };

        std::uint64_t id = 0;
        Action action = Action::read;
        /// Letters, digits and dots.
        std::string key;
        std::string value;
        /// A write happens only if the key has this revision, where 0 means that it is absent.
        std::optional<std::uint64_t> revision;
        /// Part of a checkpoint. Other requests, such as a lease's, must not wait behind these.
        bool is_bulk = false;
    };

    struct Answer {
        /// After `failed`, a write may or may not have happened.
        enum class Outcome : std::uint8_t { done, conflict, failed };

        std::uint64_t id = 0;
        Outcome outcome = Outcome::failed;
        /// After a read or a write that is done. 0 if the key is absent or erased.
        std::uint64_t revision = 0;
        std::string value;
    };

    virtual ~Bus() = default;

    /// From the start, it receives what is sent to everyone, perhaps its own messages too. After
    /// this, it also receives what is sent to that node.
    virtual void listen(NodeNumber node) = 0;
    virtual void send(NodeNumber to, std::string message) = 0;
    /// Each request gets exactly one answer, which is `failed` if the store is slow to give one.
    virtual void ask(Request request) = 0;
    /// Appends what has arrived since the last call.
    virtual void poll(std::vector<std::string>& messages, std::vector<Answer>& answers) = 0;
};

}  // namespace ambit::cluster
