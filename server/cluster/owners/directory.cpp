#include "server/cluster/owners/directory.hpp"

namespace ambit::cluster {
namespace {

constexpr double note_life_s = 10;
/// How long an answer stands, and how long a search goes on once nobody asks after it.
constexpr double answer_life_s = 0.3;
constexpr double lead_life_s = 3;
constexpr double search_again_s = 0.1;

}  // namespace

void Directory::note(const Traveller& thing, std::uint64_t generation, NodeNumber next) {
    notes_[thing] = {generation, next, context_.world.tick()};
}

void Directory::forget_before(Tick settled) {
    const Tick life = context_.ticks_in(note_life_s);
    std::erase_if(notes_, [&](const auto& entry) {
        return entry.second.tick + life < std::min(settled, context_.world.tick());
    });
}

Directory::Search& Directory::search_for(const Traveller& thing) {
    Search& search = searches_[thing];
    search.asked_at = context_.now;
    return search;
}

std::optional<Directory::Found> Directory::find(const Traveller& thing, bool is_claim) {
    if (searches_.size() >= max_searches && !searches_.contains(thing)) {
        return std::nullopt;
    }
    Search& search = search_for(thing);
    const bool is_old = search.found && context_.now - search.found_at > answer_life_s;
    if (is_old || (is_claim && !search.is_claim)) {
        restart(search, 0);
        search.is_claim = is_claim;
    }
    advance(thing, search);
    const std::optional<Found> found = search.found;
    if (found && is_claim) {
        restart(search, 0);
        searches_.erase(thing);
    }
    return found;
}

void Directory::restart(Search& search, double delay_s) {
    by_number_.erase(std::exchange(search.number, 0));
    search.begins_at = context_.now + delay_s;
    search.asked.clear();
    search.replies.clear();
    search.found.reset();
}

void Directory::start_again() {
    for (auto& [thing, search] : searches_) {
        restart(search, 0);
    }
}

void Directory::advance(const Traveller& thing, Search& search) {
    // What a dead node had is nowhere until it has been restored.
    if (search.found || context_.now < search.begins_at || context_.has_dead) {
        return;
    }
    if (search.number == 0) {
        by_number_[search.number = ++last_number_] = thing;
    }
    for (auto& [node, peer] : context_.peers) {
        if (search.asked.insert(node).second) {
            mesh::Frame::Query& query = *peer.frame().add_queries();
            query.set_number(search.number);
            write_key(thing, *query.mutable_key());
            query.set_is_claim(search.is_claim);
        }
    }
    if (search.replies.size() < context_.peers.size()) {
        return;
    }
    answer(thing, search.is_claim, context_.self, search.replies[context_.self]);
    const mesh::Frame::Reply* latest = nullptr;
    bool is_contested = false;
    for (const auto& [node, reply] : search.replies) {
        is_contested = is_contested || reply.is_contested();
        if (reply.has_deed() &&
            (latest == nullptr || reply.deed().generation() > latest->deed().generation())) {
            latest = &reply;
        }
    }
    const NodeNumber node = latest != nullptr ? latest->deed().node() : 0;
    // One that is said to be here is on its way, and a new node may not be on this one's roster
    // yet.
    if (is_contested || context_.members.is(node, Member::EMPTY) ||
        node > context_.members.roster().last_number() ||
        (node == context_.self && !context_.owns(thing))) {
        restart(search, search_again_s);
        return;
    }
    search.found = {context_.members.find(node) != nullptr ? node : 0,
                    latest != nullptr ? latest->deed().generation() : 0,
                    latest != nullptr && latest->is_heard()};
    search.found_at = context_.now;
    waiting_letters_ -= search.letters.size();
    for (world::Letter& letter : std::exchange(search.letters, {})) {
        if (Peer* const peer = context_.find(node)) {
            forward(letter, *peer);
        } else if (node == context_.self) {
            context_.tenancy.post(std::move(letter));
        }
    }
}

void Directory::answer(const Traveller& thing, bool is_claim, NodeNumber asker,
                       mesh::Frame::Reply& out) {
    const auto note = notes_.find(thing);
    if (const std::optional<world::Deed> deed = context_.deed_of(thing); deed && deed->node == 0) {
        world::write_deed(*deed, context_.self, *out.mutable_deed());
        out.set_is_heard(thing.type == Traveller::Type::client && context_.host.is_heard(thing.id));
    } else if (note != notes_.end()) {
        const auto [generation, next, tick] = note->second;
        out.mutable_deed()->set_node(next);
        out.mutable_deed()->set_generation(generation);
        out.set_is_heard(next != 0);
        // Until a checkpoint shows that the client has quit, a crash would bring it back.
        out.set_is_contested(is_claim && next == 0 && tick > context_.saved_tick);
    }
    if (const auto rival = searches_.find(thing);
        is_claim && asker != context_.self && rival != searches_.end() && rival->second.is_claim) {
        if (context_.self < asker || rival->second.found) {
            out.set_is_contested(true);
        } else {
            restart(rival->second, search_again_s);
        }
    }
}

/// Empty if it knows nothing; 0 if the entity has ended here.
std::optional<NodeNumber> Directory::lead_to(const Traveller& thing) const {
    const std::optional<world::Deed> ghost = context_.deed_of(thing);
    const auto note = notes_.find(thing);
    if (ghost && (note == notes_.end() || ghost->generation > note->second.generation)) {
        return ghost->node;
    }
    if (note != notes_.end() && (note->second.next != 0 || thing.type != Traveller::Type::client)) {
        return note->second.next;
    }
    const auto search = searches_.find(thing);
    if (search != searches_.end() && search->second.found && search->second.found->node != 0 &&
        search->second.found->node != context_.self) {
        return search->second.found->node;
    }
    return std::nullopt;
}

void Directory::send(world::Letter letter) {
    const auto earlier = searches_.find(letter.to);
    const bool is_behind = earlier != searches_.end() && !earlier->second.letters.empty();
    const std::optional<NodeNumber> lead = is_behind ? std::nullopt : lead_to(letter.to);
    if (Peer* const peer = lead ? context_.find(*lead) : nullptr;
        peer != nullptr && peer->state != Member::EMPTY) {
        forward(letter, *peer);
    } else if (lead == NodeNumber{0}) {
        return;
    } else if (waiting_letters_ >= world::Letter::max_waiting) {
        ++context_.figures.faults;
        context_.host.notify("letters",
                             "dropped a message, since 65,536 are waiting for an address");
    } else {
        Search& search = search_for(letter.to);
        if (search.found) {
            restart(search, 0);
        }
        search.letters.push_back(std::move(letter));
        ++waiting_letters_;
    }
}

void Directory::forward(const world::Letter& letter, Peer& peer) {
    peer.last_letter = context_.world.tick();
    mesh::Frame::Letter& out = *peer.frame().add_letters();
    write_key(letter.to, *out.mutable_to());
    world::write_event(letter.event, *out.mutable_event());
    out.set_connection_number(letter.connection);
}

void Directory::read(const mesh::Frame& frame, Peer& peer, NodeNumber from) {
    for (const mesh::Frame::Query& query : frame.queries()) {
        const Traveller thing = read_key(query.key());
        mesh::Frame::Reply& reply = *peer.frame().add_replies();
        reply.set_number(query.number());
        answer(thing, query.is_claim(), from, reply);
    }
    for (const mesh::Frame::Reply& reply : frame.replies()) {
        if (const auto asked = by_number_.find(reply.number()); asked != by_number_.end()) {
            searches_.at(asked->second).replies[from] = reply;
        }
    }
    for (const mesh::Frame::Letter& letter : frame.letters()) {
        const Traveller to = read_key(letter.to());
        world::expect(to.type != Traveller::Type::space && letter.event().about() == 0,
                      "a letter is not valid");
        context_.tenancy.post({to, world::read_event(letter.event()), letter.connection_number()});
    }
}

void Directory::step() {
    for (auto next = searches_.begin(); next != searches_.end();) {
        auto& [thing, search] = *next;
        const double life_s = search.is_claim ? answer_life_s : lead_life_s;
        if (search.letters.empty() && context_.now - search.asked_at > life_s) {
            by_number_.erase(search.number);
            next = searches_.erase(next);
        } else {
            advance(thing, search);
            ++next;
        }
    }
}

}  // namespace ambit::cluster
