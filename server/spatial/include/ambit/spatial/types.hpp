#pragma once

#include <cstdint>
#include <string_view>

namespace ambit {

/// Ids are the caller's own, and any value will do. Entities and observers are numbered apart.
using EntityId = std::uint64_t;
using ObserverId = std::uint64_t;

/// Things in different spaces never meet: instances, floors, matches.
using SpaceId = std::uint32_t;

/// A team, a party or a guild.
using GroupId = std::uint32_t;

/// A bit for each of 32 layers. A query finds the things that share a bit with its mask.
using Layers = std::uint32_t;
inline constexpr Layers all_layers = ~Layers{0};

/// What came of a call. A call that is refused changes nothing.
enum class [[nodiscard]] Status : std::uint8_t {
    ok,
    unknown_id,
    duplicate_id,
    bad_coordinate,
    bad_size,
    bad_direction,
    bad_parent,
    bad_moment,
    too_many,
};

/// The cause, as a phrase for a message.
[[nodiscard]] std::string_view describe(Status status);

/// For callers to whom a refusal is a bug: throws std::invalid_argument that names the cause.
void require(Status status);

}  // namespace ambit
