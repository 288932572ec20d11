#pragma once

#include <ambit/c/client.h>
#include <ambit/client/client.hpp>

namespace ambit::c {

/// These point into their argument.
ambit_bytes c_bytes(std::string_view bytes);
ambit_value c_value(const Value& value);
ambit_key c_key(const EntryKey& key);

/// Gathers what a client's callbacks are told, for the caller to poll. An update reads a limited
/// number of datagrams and takes all that they bring, so the queue needs no cap of its own.
class EventQueue {
public:
    /// Copies the bytes that the event points to.
    void add(ambit_event event);
    void add_change(const Replica& entity, const PropertyChange& change);
    void add_reply(std::uint64_t request, const Reply& reply);

    /// The events since the last call. They and their bytes are valid until the next.
    std::span<const ambit_event> take();

private:
    struct Batch {
        std::vector<ambit_event> events;
        /// Each event's three byte strings in turn, each followed by a zero byte.
        std::vector<char> bytes;
    };

    Batch filling_;
    Batch taken_;
};

}  // namespace ambit::c
