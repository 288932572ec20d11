#pragma once

#include "server/cluster/ghosts/survey.hpp"

namespace ambit::cluster {

/// Chooses which of this node's entities each other node has ghosts of, and keeps those up to date.
/// An entity that has only moved costs its id and its place. Any other change sends all of it.
class Exporter {
public:
    Exporter(Context& context, const Survey& survey) : context_(context), survey_(survey) {}

    /// Reads a tick's news. True if something has gone where the node's own wants do not reach.
    bool take(const world::News& news);
    /// Call when the survey has been taken again.
    void note_survey() { unsurveyed_.clear(); }
    /// Puts that news in the frames.
    void write(const world::News& news);
    /// Call last in a tick, after the events and the handoffs.
    void finish();

    [[nodiscard]] bool holds(NodeNumber node, Slot slot) const;
    /// The entities that have appeared or jumped in this tick.
    [[nodiscard]] std::span<const Slot> jumpers() const { return jumpers_; }

    /// An entity is going to another node. Tells those that have a ghost of it, and lists them.
    void release(Slot slot, const world::Deed& deed, mesh::Entity& copy);
    void adopt(Slot slot, const mesh::Entity& copy);
    void release_space(SpaceId space, const world::Deed& deed);
    void adopt_space(SpaceId space);
    void forget(NodeNumber node);

private:
    struct Ghost {
        Slot slot = no_slot;
        /// 0 until all of it has been sent.
        replication::Stamp stamp = 0;
        Tick since = 0;
    };
    /// What one other node holds.
    struct Holder {
        std::vector<Ghost> ghosts;
        /// By slot. One that is cleared here leaves `ghosts` at `finish`.
        std::vector<bool> holds;
        bool has_releases = false;
        bool knows_spaces = false;
    };
    /// What decided who wanted an entity, when it was last looked at.
    struct Looks {
        EntityRules rules;
        std::uint32_t jumps = 0;
        std::size_t walls = 0;

        friend bool operator==(const Looks&, const Looks&) = default;
    };

    [[nodiscard]] bool is_wanted(NodeNumber node, const Peer& peer, Slot slot, float slack) const;
    void add(Holder& holder, Slot slot);
    /// A ghost that rides is placed by its carrier's.
    void add_with_parents(Holder& holder, Slot slot);
    void remove(Holder& holder, Slot slot);
    void review(NodeNumber node, Peer& peer, Holder& holder);
    void write_ghosts(Peer& peer, Holder& holder, Tick tick);
    void write_change(Peer& peer, Ghost& ghost, Tick tick) const;
    void write_spaces(const world::News& news);

    Context& context_;
    const Survey& survey_;
    std::map<NodeNumber, Holder> holders_;
    /// By slot: what has happened to it in this tick. And the slots for which anything has.
    std::vector<std::uint8_t> changes_;
    std::vector<Slot> changed_;
    std::vector<Looks> looks_;
    std::vector<Slot> jumpers_;
    std::vector<Slot> arrivals_;
    /// Those that are not where the survey has them.
    std::vector<Slot> unsurveyed_;
    std::set<SpaceId> spaces_;
    std::set<SpaceId> new_spaces_;
};

}  // namespace ambit::cluster
