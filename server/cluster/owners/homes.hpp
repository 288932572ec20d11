#pragma once

#include "server/cluster/ghosts/survey.hpp"

namespace ambit::cluster {

/// What must change hands at once: an opened space with all that is in it; or an entity with its
/// parent, its children, its client, and what that client steers.
struct Family {
    /// The one whose place decides where they all belong.
    Traveller head;
    std::optional<SpaceId> space;
    std::vector<Slot> entities;
    std::vector<ClientId> clients;
};

/// Says which node each of this node's own things belongs on. It is only a matter of cost: ghosts
/// follow the clients, so a thing is played rightly on any node.
class Homes {
public:
    Homes(Context& context, const Survey& survey) : context_(context), survey_(survey) {}

    [[nodiscard]] Family family_of(const Traveller& thing) const;

    /// This node, unless it should go to another that is live. Something that is `going_to` a node
    /// has the benefit of the doubt there, as it otherwise has here.
    [[nodiscard]] NodeNumber home_of(const Traveller& thing, NodeNumber going_to = 0) const;
    [[nodiscard]] NodeNumber home_of(Slot slot, NodeNumber going_to) const;

    /// Chooses nodes for opened spaces: for all of them if this node is leaving, and otherwise for
    /// enough to bring its load near the mean.
    void place_spaces();
    [[nodiscard]] const std::map<SpaceId, NodeNumber>& placed_spaces() const { return placed_; }

    /// Whether a node is live, and has room for more clients.
    [[nodiscard]] bool has_room(NodeNumber node) const;
    /// The live node with the least load, but for this one; 0 if there is none.
    [[nodiscard]] NodeNumber least_loaded() const;

private:
    [[nodiscard]] NodeNumber home_of_space(SpaceId space) const;
    [[nodiscard]] NodeNumber or_else(NodeNumber node) const;
    [[nodiscard]] bool is_leaving() const;
    void gather(Family& family, const Traveller& thing) const;

    Context& context_;
    const Survey& survey_;
    std::map<SpaceId, NodeNumber> placed_;
};

}  // namespace ambit::cluster
