#pragma once

#include "server/net/nats/connection.hpp"
#include "server/net/nats/names.hpp"

#include <optional>

// The four messages of JetStream's API that a bucket needs, and their replies. The client's own
// key-value calls each wait for their reply, so a slow one would hold up a lease behind it.

namespace ambit::net::nats {

/// Only the stream's leader answers this, so the value is never an old replica's.
Letter read_letter(const Names& names, const std::string& key);
Letter write_letter(const Names& names, const std::string& key, std::string value,
                    std::optional<std::uint64_t> revision);
/// Replaces the value with a marker that says that the key is erased.
Letter mark_letter(const Names& names, const std::string& key);
/// Removes one revision, such as a marker, and never a later one.
Letter sweep_letter(const Names& names, std::uint64_t revision);

struct Reply {
    enum class Kind : std::uint8_t { done, marker, absent, wrong_revision, error };

    static Reply parse(std::string_view body);

    Kind kind = Kind::error;
    std::uint64_t revision = 0;
    /// The value that was read, or the cause of the error.
    std::string text;
};

}  // namespace ambit::net::nats
