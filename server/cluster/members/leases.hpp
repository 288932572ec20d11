#pragma once

#include "proto/cluster.pb.h"
#include "server/cluster/members/store.hpp"

#include <cmath>

namespace ambit::cluster {

/// Renews this node's lease, and fences the leases of nodes that have stopped renewing theirs.
///
/// A node counts its lease from before it sent a renewal, and others count from after they learnt
/// of one. So it has paused before any can fence it, whatever the delays. A fence is a
/// compare-and-set, after which no renewal can succeed.
class Leases {
public:
    static constexpr double renewal_s = 0.2;
    /// Long enough to ride out a broker that stalls for two seconds.
    static constexpr double pause_s = 2.6;
    static constexpr double fence_s = 2.8;

    /// `asked_at` is when the node asked to join, which its first lease counts from.
    Leases(Store& store, std::uint64_t life, NodeNumber self, double asked_at, const double& now)
        : store_(store), life_(life), self_(self), now_(now), asked_at_(asked_at) {}

    static std::string key_of(std::uint64_t life, NodeNumber node);

    void renew();
    [[nodiscard]] bool is_held() const { return !is_lost_ && now_ < held_until_; }
    [[nodiscard]] bool is_lost() const { return is_lost_; }
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

    /// Has the lease name a checkpoint whose parts are all in the store.
    void name_checkpoint(std::uint64_t checkpoint, std::uint32_t parts);
    /// The latest that it is known to name.
    [[nodiscard]] std::uint64_t checkpoint() const { return named_; }

    /// Call in each tick for each other node that is not dead. True once it has been fenced.
    bool watch(NodeNumber node);
    void note_renewal(NodeNumber node, std::uint64_t revision);
    void forget(NodeNumber node) { watches_.erase(node); }

private:
    struct Watch {
        std::uint64_t revision = 0;
        /// When this node first knew of that revision.
        double since = 0;
        /// What the store holds at that revision, if it has been read.
        std::optional<mesh::Lease> lease;
        double next_request = 0;
    };

    void find_revision();
    void look_up(NodeNumber node);

    Store& store_;
    std::uint64_t life_;
    NodeNumber self_;
    const double& now_;
    std::optional<double> asked_at_;
    mesh::Lease lease_;
    std::uint64_t named_ = 0;
    std::uint64_t revision_ = 0;
    double next_renewal_ = -HUGE_VAL;
    double held_until_ = -HUGE_VAL;
    double confirmed_at_ = -HUGE_VAL;
    bool is_asking_ = false;
    bool is_lost_ = false;
    std::map<NodeNumber, Watch> watches_;
};

}  // namespace ambit::cluster
