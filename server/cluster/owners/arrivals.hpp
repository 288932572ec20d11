#pragma once

#include "server/cluster/ghosts/importer.hpp"
#include "server/cluster/owners/directory.hpp"

namespace ambit::cluster {

/// Gets ready for the clients that other nodes are about to hand over, and takes in what they hand
/// over, at the start of a tick.
class Arrivals {
public:
    static constexpr std::size_t max_guests = 16384;

    struct Parts {
        Exporter& exporter;
        Importer& importer;
        Broadcasts& broadcasts;
        Directory& directory;
    };

    Arrivals(Context& context, const Parts& parts) : context_(context), parts_(parts) {}

    void read(const mesh::Frame& frame, NodeNumber from);
    /// `from` is 0 for what is restored from a dead node. `tick` is that of the sender's frame.
    void take(const mesh::Parcel& parcel, NodeNumber from, Tick tick);

    /// Tells the other nodes which of their clients it is ready for.
    void step();
    /// What those clients will need. The caller is about to publish that.
    [[nodiscard]] Wants take_wants();

    /// By node, the tick of the last frame that had a parcel or a letter, since this was last
    /// called.
    [[nodiscard]] std::map<NodeNumber, Tick> take_unsaved() { return std::exchange(unsaved_, {}); }

private:
    struct Guest {
        NodeNumber from = 0;
        std::uint32_t handoff = 0;
        double since = 0;
        double heard_at = 0;
        Wants wants;
        std::vector<EntityId> members;
        /// The tick in which its wants were first published.
        std::optional<Tick> published;
        bool is_ready = false;
    };

    void read_guest(const mesh::Frame::Guest& in, NodeNumber from);
    [[nodiscard]] bool has_ghosts_for(const Guest& guest) const;
    bool take_entity(const mesh::Entity& copy, NodeNumber from, Tick tick);
    void take_seat(const mesh::Seat& copy, NodeNumber from);

    Context& context_;
    Parts parts_;
    std::map<ClientId, Guest> guests_;
    std::map<NodeNumber, Tick> unsaved_;
    /// The roster with which this node joined, and whether all the others have had it.
    std::uint64_t first_version_ = context_.members.roster().version();
    bool is_known_ = false;
};

}  // namespace ambit::cluster
