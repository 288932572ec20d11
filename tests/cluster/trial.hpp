#pragma once

#include "tests/cluster/fair.hpp"
#include "tests/support/cluster_rig.hpp"

namespace ambit::test {

/// The fair on a cluster, with the ways to break that and the checks that must then hold.
class Trial {
public:
    Trial(std::uint64_t seed, std::size_t nodes, std::size_t players,
          const LinkConditions& link = {}, std::vector<std::string> settings = {});

    /// Restarts nodes in good order, and upsets the bus. Nothing may be lost.
    void run_gently(double seconds);
    /// Also kills nodes, stalls them and cuts them off.
    void run_harshly(double seconds);

    /// Mends everything, has the game stand still, and compares every node and client with the
    /// truth.
    void check_convergence();

    [[nodiscard]] std::uint64_t handoffs() const;

    Audit audit;
    ClusterRig rig;

private:
    ClusterRig::Node& any_node();
    void upset_bus();
    /// A world ends with its last node, so one that is sound is always left alone.
    bool can_spare(const ClusterRig::Node& node);
    void keep_nodes_up();
    void check_owners();
    void check_client(const ClusterRig::Member& member);

    Dice dice_;
    std::size_t nodes_;
};

}  // namespace ambit::test
