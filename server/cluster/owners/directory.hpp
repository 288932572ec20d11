#pragma once

#include "server/cluster/context.hpp"

namespace ambit::cluster {

/// Finds entities and clients on other nodes, and carries letters to them.
///
/// No node knows where everything is. Each keeps a note of what has lately come to it, and of where
/// that went. A letter follows those notes, behind the handoffs that made them, so it arrives once.
/// Where no note or ghost gives a lead, every node is asked.
class Directory {
public:
    static constexpr std::size_t max_searches = 65536;

    /// The latest generation that this node has owned.
    struct Note {
        std::uint64_t generation = 0;
        /// Where it went; 0 if it is still here, or has ended here.
        NodeNumber next = 0;
        Tick tick = 0;
    };

    struct Found {
        /// 0 if no node has it.
        NodeNumber node = 0;
        std::uint64_t generation = 0;
        /// For a client: its connection there is working.
        bool is_heard = false;
    };

    explicit Directory(Context& context) : context_(context) {}

    void note(const Traveller& thing, std::uint64_t generation, NodeNumber next = 0);
    [[nodiscard]] const std::map<Traveller, Note>& notes() const { return notes_; }
    /// Forgets the notes from before this tick, once no letter can need them.
    void forget_before(Tick settled);

    /// For something that is not here. Empty until every node has answered, so ask again. After a
    /// claim that finds nobody, no other node may seat that client until this tick is over.
    std::optional<Found> find(const Traveller& thing, bool is_claim = false);
    /// For something that is not here.
    void send(world::Letter letter);
    [[nodiscard]] bool has_letters() const { return waiting_letters_ != 0; }

    void read(const mesh::Frame& frame, Peer& peer, NodeNumber from);
    /// Call after a tick's frames; and when a node has died or gone.
    void step();
    void start_again();

private:
    struct Search {
        /// 0 until it is under way.
        std::uint64_t number = 0;
        bool is_claim = false;
        double asked_at = 0;
        double begins_at = 0;
        std::set<NodeNumber> asked;
        std::map<NodeNumber, mesh::Frame::Reply> replies;
        std::optional<Found> found;
        double found_at = 0;
        std::vector<world::Letter> letters;
    };

    Search& search_for(const Traveller& thing);
    void restart(Search& search, double delay_s);
    void advance(const Traveller& thing, Search& search);
    void answer(const Traveller& thing, bool is_claim, NodeNumber asker, mesh::Frame::Reply& out);
    [[nodiscard]] std::optional<NodeNumber> lead_to(const Traveller& thing) const;
    void forward(const world::Letter& letter, Peer& peer);

    Context& context_;
    std::map<Traveller, Note> notes_;
    std::map<Traveller, Search> searches_;
    std::map<std::uint64_t, Traveller> by_number_;
    std::uint64_t last_number_ = 0;
    std::size_t waiting_letters_ = 0;
};

}  // namespace ambit::cluster
