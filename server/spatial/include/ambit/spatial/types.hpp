#pragma once

#include <cstdint>
#include <string_view>

namespace ambit {

/// The caller chooses ids, and any value is valid. Entity ids and observer ids are independent:
/// entity 7 and observer 7 need not be related.
using EntityId = std::uint64_t;
using ObserverId = std::uint64_t;

/// A separate world, such as an instance, a floor or a match. Things in different spaces never see
/// or hit each other.
using SpaceId = std::uint32_t;

/// A team, a party or a guild.
using GroupId = std::uint32_t;

/// A bit for each of 32 layers. A query finds the things that share a bit with its mask.
using Layers = std::uint32_t;
inline constexpr Layers all_layers = ~Layers{0};

/// The result of a call. A call that returns anything but `ok` has changed nothing.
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
    bad_length,
    bad_rotation,
};

/// The status in words, for an error message.
[[nodiscard]] std::string_view describe(Status status);

/// Throws std::invalid_argument, naming the cause, unless the status is `ok`. Use it where a
/// failure would be a bug.
void require(Status status);

}  // namespace ambit
