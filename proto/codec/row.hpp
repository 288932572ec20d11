#pragma once

#include "proto/codec/keyframe.hpp"
#include "proto/field_bytes.hpp"
#include "proto/messages.pb.h"
#include "server/base/assert.hpp"

// The things that a ServerPacket has many of, each with its size beside its encoding. The server
// fills datagrams by adding up these sizes, so none may be less than what Protobuf writes.

namespace ambit::codec {

/// One entity's keyframe, as a delta in the packet's parallel columns. `PacketTail` writes them.
struct Row {
    static constexpr unsigned span_bits = std::bit_width(KeyframeDelta::max_ticks);
    /// An older keyframe is sent whole.
    static constexpr Tick max_age = (1U << 20) - 1;

    std::uint32_t handle = 0;
    /// The packet's tick less the keyframe's.
    std::uint32_t age = 0;
    KeyframeDelta delta;

    /// Empty if the packet's columns differ in length.
    static std::optional<int> count_in(const wire::ServerPacket& packet) {
        const int rows = packet.handle_steps_size();
        const bool even = packet.ages_size() == rows && packet.offsets_size() == rows &&
                          packet.turns_size() == 3 * rows;
        return even ? std::optional(rows) : std::nullopt;
    }

    static Row read(const wire::ServerPacket& packet, int index, std::uint32_t previous_handle) {
        return {previous_handle + packet.handle_steps(index),
                packet.ages(index) >> span_bits,
                {packet.offsets(index), static_cast<std::int16_t>(packet.turns(3 * index)),
                 static_cast<std::int16_t>(packet.turns(3 * index + 1)),
                 static_cast<std::int8_t>(packet.turns(3 * index + 2)),
                 static_cast<std::uint8_t>(packet.ages(index) & KeyframeDelta::max_ticks)}};
    }
};

/// The most that the packed fields' tags and lengths add to the sizes of rows and leaves. The two
/// fields of a game with height take less than the four of flat rows.
inline constexpr std::size_t most_column_framing_bytes =
    protocol::framing_bytes(wire::ServerPacket::kLeavesFieldNumber) +
    protocol::framing_bytes(wire::ServerPacket::kDestroyedFieldNumber) +
    protocol::framing_bytes(wire::ServerPacket::kHandleStepsFieldNumber) +
    protocol::framing_bytes(wire::ServerPacket::kAgesFieldNumber) +
    protocol::framing_bytes(wire::ServerPacket::kOffsetsFieldNumber) +
    protocol::framing_bytes(wire::ServerPacket::kTurnsFieldNumber);

inline std::size_t leave_bytes(std::uint32_t handle) {
    return protocol::varint_bytes(handle);
}

inline void write_leave(std::uint32_t handle, bool destroyed, wire::ServerPacket& packet) {
    (destroyed ? packet.mutable_destroyed() : packet.mutable_leaves())->Add(handle);
}

/// An enter or a change, for sizing it without building it.
struct EntityOutline {
    std::uint32_t handle = 0;
    /// An enter has an id, and a change has none.
    EntityId entity = 0;
    std::uint32_t kind = 0;
    /// May be null.
    const Keyframe* keyframe = nullptr;
    /// The sum of its `property_bytes`.
    std::size_t property_bytes = 0;
    bool destroyed = false;

    [[nodiscard]] std::size_t bytes(Tick now) const {
        using namespace protocol;
        using wire::Entity;
        const std::size_t keyframe_bytes =
            keyframe != nullptr
                ? sized_field_bytes(Entity::kKeyframeFieldNumber, keyframe->wire_bytes(now))
                : 0;
        return sized_field_bytes(
            entity != 0 ? int{wire::ServerPacket::kEntersFieldNumber}
                        : int{wire::ServerPacket::kChangesFieldNumber},
            optional_number_bytes(Entity::kHandleFieldNumber, handle) +
                optional_number_bytes(Entity::kEntityFieldNumber, entity) +
                optional_number_bytes(Entity::kKindFieldNumber, kind) + keyframe_bytes +
                property_bytes +
                optional_number_bytes(Entity::kDestroyedFieldNumber, destroyed ? 1 : 0));
    }

    /// Adds all of it but the properties.
    wire::Entity& write(wire::ServerPacket& packet, Tick now) const {
        wire::Entity& out = entity != 0 ? *packet.add_enters() : *packet.add_changes();
        out.set_handle(handle);
        out.set_entity(entity);
        out.set_kind(kind);
        if (keyframe != nullptr) {
            keyframe->write(*out.mutable_keyframe(), now);
        }
        out.set_destroyed(destroyed);
        return out;
    }
};

inline void write_event(std::uint32_t type, std::string_view data, EntityId about,
                        wire::Event& out) {
    out.set_type(type);
    out.mutable_data()->assign(data);
    out.set_entity(about);
}

}  // namespace ambit::codec
