#pragma once

#include "proto/travellers.pb.h"
#include "server/world/news.hpp"
#include "server/world/read_only_world.hpp"

#include <stdexcept>

// What the world holds, written out for another node or for a checkpoint. `Tenancy` reads it back.

namespace ambit::world {

/// Throws std::invalid_argument unless what another node has sent is as it should be.
inline void expect(bool holds, const char* fault) {
    if (!holds) {
        throw std::invalid_argument(fault);
    }
}

template <class Number>
std::span<const Number> span_of(const google::protobuf::RepeatedField<Number>& numbers) {
    return {numbers.data(), static_cast<std::size_t>(numbers.size())};
}

/// The length of `Entity.place`, for one that does not ride; and what a rider adds.
inline int place_size(const GameRules& rules) {
    return rules.has_height ? 7 : 3;
}
inline constexpr int rider_place_size = 4;
/// Of a hitbox's position and rotation.
inline constexpr int pose3_size = 7;

/// Appends the entity's place.
void write_place(const ReadOnlyWorld& world, Slot slot,
                 google::protobuf::RepeatedField<float>& out);

/// `self` is this node's number, which a deed does not hold. Unless `is_whole`, collections have
/// only this tick's changes.
void write_entity(const ReadOnlyWorld& world, Slot slot, std::uint32_t self, bool is_whole,
                  mesh::Entity& out);
void write_space(const ReadOnlyWorld& world, SpaceId space, std::uint32_t self, mesh::Space& out);
void write_seat(const ReadOnlyWorld& world, const Seat& seat, mesh::Seat& out);
void write_deed(const Deed& deed, std::uint32_t self, mesh::Deed& out);

void write_event(const GameEvent& event, mesh::Event& out);
GameEvent read_event(const mesh::Event& in);

/// Readies a checkpoint's copy to take the place of a later state, which clients and other nodes
/// may have seen: it counts as a teleport, and as a change to every value.
void outdate_what_was_lost(mesh::Entity& copy);

}  // namespace ambit::world
