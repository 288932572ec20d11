#pragma once

#include "proto/messages.pb.h"
#include "server/world/records.hpp"

namespace ambit::mesh {
class Pair;
}

namespace ambit::replication {

/// How far one client has got with the collections of one entity. Entries go in the reliable
/// stream in the order of their last change, so one that changes often is sent only as often as the
/// link allows, and nothing piles up.
class EntryFeed {
public:
    /// Whether the entity has a collection in use that this audience may see.
    static bool is_wanted(const world::Entity& entity, Audience access);

    /// Lets the collections be sent as far as they have now got. True if that calls for a new turn:
    /// something is unsent, and no turn is waiting.
    bool catch_up(const world::Entity& entity, Audience access);
    /// The client may have dropped the entity, and so its entries.
    void start_again();

    /// Writes the next message of a turn, if there is anything left to send. A turn covers what had
    /// changed by its first call, and is over when this returns false, as it does if `is_last`.
    bool write_next(wire::EntryChanges& out, bool is_last);

    /// In handoff.cpp. `entity` is null if this node does not have it.
    void write(mesh::Pair& out) const;
    void read(const mesh::Pair& in, const world::Entity* entity);
    void note_turn_waiting() { is_turn_waiting_ = true; }

private:
    struct Cursor {
        std::shared_ptr<const world::Collection> source;
        std::uint32_t property = 0;
        bool is_visible = false;
        bool client_has_any = false;
        bool must_reset = false;
        /// Revisions: the last sent, the last of this turn, and the last that may be sent.
        std::uint64_t sent = 0;
        std::uint64_t goal = 0;
        std::uint64_t limit = 0;
        /// The client started from nothing at this revision, and needs no erasure from before it.
        std::uint64_t began = 0;

        void start_again();
        [[nodiscard]] bool lacks(std::uint64_t revision) const {
            return must_reset || (is_visible && sent < revision);
        }
        void write(wire::EntryChanges& out);
    };

    std::vector<Cursor> cursors_;
    bool is_turn_waiting_ = false;
    bool is_in_turn_ = false;
};

}  // namespace ambit::replication
