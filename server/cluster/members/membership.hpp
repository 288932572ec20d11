#pragma once

#include "server/cluster/members/admission.hpp"
#include "server/cluster/members/checkpoints.hpp"

namespace ambit::cluster {

/// This node's place on the roster: who else is on it, and the changes that this node makes to it.
/// The roster is one record, changed only by compare-and-set, so every node sees the same sequence.
class Membership {
public:
    /// Makes the changes that this node wants in a copy of the latest roster. False if it has none.
    using Amend = std::function<bool(mesh::Roster&)>;

    Membership(Store& store, Admission::Seat seat, const double& now);

    /// Call in each tick. Marks the nodes whose leases have run out as dead, and writes what
    /// `amend` changes. Throws std::runtime_error if this node has itself been taken for dead.
    void step(const Amend& amend);
    /// Another node has seen this version.
    void note_version(std::uint64_t seen) { is_stale_ = is_stale_ || seen > roster_.version(); }
    /// Call from `Amend`, which is taking this node off the roster.
    void note_resignation() { is_resigning_ = true; }
    [[nodiscard]] bool has_resigned() const { return find(self_) == nullptr; }

    [[nodiscard]] const mesh::Roster& roster() const { return roster_; }
    [[nodiscard]] NodeNumber self() const { return self_; }
    /// Null if it is not on the roster.
    [[nodiscard]] const Member* find(NodeNumber node) const;
    [[nodiscard]] bool is(NodeNumber node, Member::State state) const {
        return find(node) != nullptr && find(node)->state() == state;
    }
    /// In order of number.
    [[nodiscard]] std::vector<NodeNumber> all(Member::State state) const;
    /// Whether it is the lowest that is not dead. That one restores the dead and draws the regions.
    [[nodiscard]] bool is_eldest() const;

    Leases leases;
    Checkpoints checkpoints;

private:
    void read();
    void write(mesh::Roster roster);

    Store& store_;
    const double& now_;
    NodeNumber self_;
    mesh::Roster roster_;
    std::uint64_t revision_;
    double next_read_ = 0;
    bool is_asking_ = false;
    bool is_stale_ = false;
    bool is_resigning_ = false;
    bool is_cast_out_ = false;
};

}  // namespace ambit::cluster
