#pragma once

#include "server/cluster/ghosts/exporter.hpp"

namespace ambit::cluster {

/// The events that are for many clients, on their way between nodes.
///
/// Such an event reaches two nodes at different times, and a client may pass from one to the other
/// in between. So its old node says which ticks it has had the events of. The new node skips those,
/// and repeats the later ones that it has already given to its other clients.
class Broadcasts {
public:
    Broadcasts(Context& context, const Exporter& exporter)
        : context_(context), exporter_(exporter) {}

    void write(const world::News& news);
    void read(const mesh::Frame::Broadcast& in, NodeNumber from, Tick tick);

    /// For a client that is leaving, and for one that has come from the node `from`.
    void write_heard(mesh::Connection& out) const;
    void repeat(const mesh::Seat& copy, NodeNumber from);

private:
    using Event = world::News::AddressedEvent;

    [[nodiscard]] bool is_wanted(const Event& event, NodeNumber node, const Peer& peer) const;

    Context& context_;
    const Exporter& exporter_;
    /// The reliable ones of the last few seconds that another node has too, and when each came.
    std::deque<std::pair<Tick, Event>> recent_;
    /// The tick of each node's latest. One that has left is kept while others may repeat its
    /// events.
    std::map<NodeNumber, Tick> last_read_;
};

}  // namespace ambit::cluster
