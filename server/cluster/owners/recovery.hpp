#pragma once

#include "server/cluster/owners/arrivals.hpp"
#include "server/cluster/owners/departures.hpp"

namespace ambit::cluster {

/// Saves this node's checkpoints and, on the eldest node, brings back what dead nodes owned.
///
/// A checkpoint alone would lose what its node was handed after it, and double what the node handed
/// on. So the eldest asks every living node for the parcels that it sent to the dead, and for its
/// notes of what it has owned. Of each thing it restores the latest copy, unless some node has had
/// that generation or a later one.
class Recovery {
public:
    static constexpr double checkpoint_interval_s = 1;

    struct Parts {
        Directory& directory;
        const Departures& departures;
        Arrivals& arrivals;
    };

    Recovery(Context& context, const Parts& parts) : context_(context), parts_(parts) {}

    void read(const mesh::Frame& frame, NodeNumber from);
    /// Call after a tick's frames. Fills a new world, answers inquiries, and restores.
    void step();
    /// Call these after the tick's departures. The first tells the other nodes if the last
    /// checkpoint has become durable, and the second begins another if one is due.
    void note_saved();
    void save();

    /// As in `mesh::Status`.
    [[nodiscard]] Tick settled() const { return saved_.settled; }
    /// Takes the dead off the roster, and marks it as filled, once a checkpoint has what that
    /// needs.
    bool amend(mesh::Roster& roster) const;

private:
    /// What becomes true once the checkpoint that is being written is durable.
    struct Saving {
        Tick tick = 0;
        Tick settled = 0;
        std::map<NodeNumber, Tick> parcels;
        std::vector<NodeNumber> restored;
        bool is_filled = false;
    };

    void testify(const std::vector<NodeNumber>& dead, mesh::Testimony& out) const;
    void inquire(const std::vector<NodeNumber>& dead);
    void restore(const std::vector<mesh::Testimony>& testimonies);

    Context& context_;
    Parts parts_;
    /// Reused, since it has several allocations for each entity.
    mesh::Testimony checkpoint_;
    std::optional<Saving> saving_;
    Saving saved_;
    double began_at_ = -HUGE_VAL;
    bool is_filled_ = false;

    /// The dead that others have asked about, by the asker.
    std::map<NodeNumber, std::vector<NodeNumber>> inquiries_;
    /// The dead that this node is asking about, whom it has asked, and what they have said.
    std::vector<NodeNumber> dead_;
    std::map<NodeNumber, std::optional<mesh::Testimony>> witnesses_;
    std::vector<NodeNumber> restored_;
};

}  // namespace ambit::cluster
