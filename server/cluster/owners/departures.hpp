#pragma once

#include "server/cluster/ghosts/importer.hpp"
#include "server/cluster/owners/directory.hpp"
#include "server/cluster/owners/homes.hpp"

namespace ambit::cluster {

/// Writes all of a family, with the game's own bytes, as it is now. `seats` get no connections.
void pack(Context& context, const Family& family, mesh::Parcel& out);

/// Hands things to the nodes that they belong on, between two ticks.
///
/// A family with clients goes only once each has opened a link to the new node, and that node has
/// the ghosts that they need. Until then it is played here, so nothing waits for a handoff.
class Departures {
public:
    struct Parts {
        const Homes& homes;
        Exporter& exporter;
        Importer& importer;
        const Broadcasts& broadcasts;
        Directory& directory;
    };

    /// A parcel is kept until it is in its new owner's checkpoint, in case that node dies.
    struct Sent {
        NodeNumber to = 0;
        Tick tick = 0;
        mesh::Parcel parcel;
    };

    Departures(Context& context, const Parts& parts) : context_(context), parts_(parts) {}

    /// Call after the world's tick has ended.
    void step();
    void read(const mesh::Frame& frame, NodeNumber from);

    [[nodiscard]] const std::deque<Sent>& unsaved() const { return unsaved_; }
    /// The node is no longer on the roster, so what it was sent has been saved or restored.
    void forget(NodeNumber node);

private:
    struct Offer {
        std::uint32_t number = 0;
        bool is_ready = false;
    };
    struct Move {
        NodeNumber to = 0;
        double since = 0;
        std::map<ClientId, Offer> offers;
    };

    void consider(const Traveller& thing);
    /// False once it is over, one way or the other.
    bool advance(const Traveller& head, Move& move);
    void invite(const world::Seat& seat, Move& move, bool is_due);
    void call_off(const Move& move);
    void depart(const Family& family, const Move& move);
    void sign_over(mesh::Parcel& parcel, NodeNumber to);

    Context& context_;
    Parts parts_;
    /// By the head of the family.
    std::map<Traveller, Move> moves_;
    /// Families whose clients could not reach their new node, and when to try again.
    std::map<Traveller, double> put_off_;
    std::deque<Sent> unsaved_;
    std::uint32_t last_offer_ = 0;
    /// What this tick may still begin, and send.
    std::size_t offers_left_ = 0;
    std::size_t entities_left_ = 0;
    std::vector<Traveller> departed_;
};

}  // namespace ambit::cluster
