#pragma once

#include "server/cluster/ghosts/broadcasts.hpp"

namespace ambit::cluster {

/// Keeps this node's ghosts, of entities and of opened spaces, as their owners' frames say.
class Importer {
public:
    Importer(Context& context, Broadcasts& broadcasts)
        : context_(context), broadcasts_(broadcasts) {}

    /// Throws std::invalid_argument if the frame is not valid.
    void read(const mesh::Frame& frame, NodeNumber from);
    /// Call after a tick's frames. Drops the ghosts that are no longer wanted or claimed.
    void sweep();
    void note_closed(const world::News& news);

    /// Opens or updates a space, unless it has closed or this node has later news of it.
    bool take(const mesh::Space& copy, const world::Deed& deed);
    /// Opens the entity's space, if this node has yet to hear of that.
    void take_space_of(const mesh::Entity& copy);
    /// Tells `Tracks` of an entity that has just been put in the world.
    void echo(Slot slot, const mesh::Entity& copy, Tick tick);

    /// A ghost has a new owner, and is dropped unless that soon sends it.
    void await_claim(const Traveller& thing) { unclaimed_[thing] = context_.now; }
    void note_claim(const Traveller& thing) { unclaimed_.erase(thing); }
    /// That holds for all the ghosts of a node that is no longer on the roster.
    void orphan(NodeNumber node);

private:
    /// `no_slot` unless it is a ghost, and that node's.
    [[nodiscard]] Slot ghost_from(NodeNumber node, EntityId entity) const;
    void read_entity(const mesh::Entity& copy, NodeNumber from, Tick tick);
    void read_moves(const mesh::Frame& frame, NodeNumber from);
    void read_endings(const mesh::Frame& frame, NodeNumber from);

    Context& context_;
    Broadcasts& broadcasts_;
    std::map<Traveller, double> unclaimed_;
    /// The ghosts that their owners have stopped sending, and since when.
    std::map<EntityId, double> unwanted_;
    /// The spaces that have closed lately and when, since a late frame must not open them again.
    std::map<SpaceId, Tick> closed_;
    std::vector<Slot> moved_;
};

}  // namespace ambit::cluster
