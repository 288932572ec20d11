#include "server/cluster/life.hpp"
#include "server/text/text.hpp"

#include <fmt/format.h>

// What a node does about the roster: following it, drawing the regions, and leaving.

namespace ambit::cluster {
namespace {

using State = mesh::Roster::Member::State;

/// An acknowledgement takes two ticks.
constexpr double resend_ticks = 3.5;
/// A crowd that only passes through is not worth new borders.
constexpr double lopsided_patience_s = 3;

std::vector<Regions::Weight> weights_in(const Life& life) {
    std::vector<Regions::Weight> weights;
    const auto add = [&](const mesh::Load& load) {
        for (const Regions::Cell cell : load.quantiles()) {
            if (load.in_regions() >= 0 && std::isfinite(load.in_regions())) {
                weights.push_back({cell, double{load.in_regions()} / load.quantiles_size()});
            }
        }
    };
    add(life.status.load());
    for (const auto& [node, peer] : life.context.peers) {
        add(peer.status.load());
    }
    return weights;
}

std::string_view word_for(State state) {
    constexpr std::array<std::string_view, 5> words{"live", "leaving", "dead", "stopping",
                                                    "leaving"};
    return Member::State_IsValid(state) ? words[state] : "unknown";
}

}  // namespace

NodeNumber Node::number() const {
    return life_ != nullptr ? life_->members.self() : 0;
}

const mesh::Roster& Node::roster() const {
    return life_->members.roster();
}

void Node::follow_roster() {
    Life& life = *life_;
    Context& context = life.context;
    if (std::exchange(life.roster_version, roster().version()) == roster().version()) {
        return;
    }
    context.regions.read(roster());
    context.has_dead = !life.members.all(Member::DEAD).empty();
    for (const Member& member : roster().members()) {
        const NodeNumber node = member.node().number();
        if (node != number()) {
            life.settled.try_emplace(node);
        }
        if (node != number() && member.state() != Member::DEAD) {
            const double patience_s = resend_ticks / parts_.world.settings.server.tick_rate;
            Peer& peer = context.peers.try_emplace(node, patience_s).first->second;
            peer.state = member.state();
            if (peer.state != Member::LIVE) {
                peer.frame().set_roster_version(roster().version());
            }
        }
    }
    for (auto next = life.settled.begin(); next != life.settled.end();) {
        const NodeNumber node = next->first;
        const Member* const member = life.members.find(node);
        if ((member == nullptr || member->state() == Member::DEAD) &&
            context.peers.erase(node) != 0) {
            life.exporter.forget(node);
            life.members.leases.forget(node);
            life.directory.start_again();
            if (member != nullptr) {
                parts_.host.notify(
                    "dead", fmt::format("node {} ({}) is dead", node, text::cited(member->name())));
            }
        }
        if (member == nullptr) {
            life.importer.orphan(node);
            life.departures.forget(node);
        }
        next = member == nullptr ? life.settled.erase(next) : std::next(next);
    }
    figures_.nodes = static_cast<std::uint32_t>(context.peers.size() + 1);
}

Tick Node::others_settled() const {
    Tick least = UINT64_MAX;
    for (const auto& [node, settled] : life_->settled) {
        least = std::min(least, settled);
    }
    return least;
}

bool Node::has_amendments() const {
    const Member* const self = life_->members.find(number());
    return self != nullptr &&
           (life_->members.is_eldest() || is_leaving_ || self->key() != self_.key());
}

bool Node::amend(mesh::Roster& roster) {
    const bool is_eldest = life_->members.is_eldest();
    const bool has_buried = is_eldest && life_->recovery.amend(roster);
    const bool has_changed = amend_self(roster) || has_buried;
    return (is_eldest && amend_regions(roster)) || has_changed;
}

bool Node::amend_self(mesh::Roster& roster) {
    auto& members = *roster.mutable_members();
    const auto self = std::ranges::find(
        members, number(), [](const Member& member) { return member.node().number(); });
    if (is_resigning_ && may_stop()) {
        members.erase(self);
        life_->members.note_resignation();
        return true;
    }
    const Member::State state = next_state(self->state());
    if (state != self->state()) {
        life_->state_version = roster.version() + 1;
    } else if (self->key() == self_.key()) {
        return false;
    }
    self->set_state(state);
    self->set_key(self_.key());
    return true;
}

bool Node::is_state_known() const {
    return !life_->context.has_dead &&
           std::ranges::all_of(life_->context.peers, [&](const auto& entry) {
               return entry.second.roster_version >= life_->state_version;
           });
}

mesh::Roster::Member::State Node::next_state(State state) {
    Life& life = *life_;
    if (state != Member::LEAVING) {
        return state == Member::LIVE && is_leaving_ ? Member::LEAVING : state;
    }
    // Until the others know that it is leaving, they may hand it more.
    if (is_state_known() && life.members.all(Member::LIVE).empty()) {
        return Member::STOPPING;
    }
    if (!is_state_known() || !owns_nothing()) {
        life.empty_since.reset();
        return state;
    }
    // Its notes are needed until no node holds a copy from before them.
    life.empty_since = life.empty_since.value_or(parts_.world.tick());
    return std::min(others_settled(), life.recovery.settled()) > *life.empty_since ? Member::EMPTY
                                                                                   : state;
}

bool Node::amend_regions(mesh::Roster& roster) {
    Life& life = *life_;
    std::vector<NodeNumber> live;
    for (const Member& member : roster.members()) {
        if (member.state() == Member::LIVE) {
            live.push_back(member.node().number());
        }
    }
    Regions regions = life.context.regions;
    if (!regions.is_shared_among(live)) {
        regions.share_among(live, weights_in(life));
    } else if (parts_.world.tick() % life.context.ticks_in(0.5) != 0) {
        return false;
    } else if (!regions.is_lopsided(weights_in(life))) {
        life.lopsided_since.reset();
        return false;
    } else {
        life.lopsided_since = life.lopsided_since.value_or(now_);
        if (!life.context.has_waited(*life.lopsided_since, lopsided_patience_s)) {
            return false;
        }
        regions.balance(weights_in(life));
    }
    life.lopsided_since.reset();
    regions.write(roster);
    return regions != life.context.regions;
}

bool Node::owns_nothing() const {
    const world::ReadOnlyWorld& world = parts_.world;
    const auto is_own = [](const world::Entity& entity) {
        return entity.alive && !entity.is_ghost;
    };
    return world.seats.empty() && life_->departures.unsaved().empty() &&
           std::ranges::none_of(world.entities, is_own) &&
           std::ranges::none_of(world.open_spaces,
                                [](const auto& entry) { return entry.second.deed.node == 0; });
}

bool Node::may_stop() const {
    if (life_ == nullptr || life_->members.is(number(), Member::STOPPING)) {
        return true;
    }
    const auto has_letters = [](const auto& entry) {
        return entry.second.saved < entry.second.last_letter;
    };
    return life_->members.is(number(), Member::EMPTY) && is_state_known() &&
           !life_->directory.has_letters() && parts_.tenancy.letters() == 0 &&
           std::ranges::none_of(life_->context.peers, has_letters);
}

bool Node::resign() {
    is_resigning_ = true;
    if (life_ == nullptr) {
        return true;
    }
    if (life_->members.has_resigned() && !std::exchange(life_->is_erased, true)) {
        life_->members.checkpoints.erase(number());
    }
    return life_->is_erased && joining_->store.is_idle();
}

const wire::Node* Node::refuge() const {
    const Member* const member = life_->members.find(life_->homes.least_loaded());
    return member != nullptr ? &member->node() : nullptr;
}

wire::Nodes Node::fallbacks() const {
    wire::Nodes nodes;
    nodes.set_own(number());
    nodes.set_paused(is_paused() && life_->context.saved_tick != 0);
    // The eldest of the others would be the one to restore this node's clients.
    for (const auto& [node, peer] : life_->context.peers) {
        if (nodes.fallbacks_size() < 2) {
            *nodes.add_fallbacks() = life_->members.find(node)->node();
        }
    }
    return nodes;
}

ClusterRecord Node::record() const {
    ClusterRecord record{parts_.world.settings.cluster.world, roster().life(), number()};
    for (const Member& member : roster().members()) {
        record.nodes.push_back({member.node().number(), member.name()});
    }
    for (const auto& [bounds, node] : life_->context.regions.regions()) {
        record.regions.push_back({bounds, node});
    }
    record.is_paused = is_paused() && !is_resigning_ && life_->context.saved_tick != 0;
    return record;
}

std::vector<NodeRow> Node::rows() const {
    std::vector<NodeRow> rows;
    if (life_ == nullptr) {
        return rows;
    }
    const std::vector<Regions::Region> regions = life_->context.regions.regions();
    for (const Member& member : roster().members()) {
        const NodeNumber node = member.node().number();
        const Peer* const peer = life_->context.find(node);
        const mesh::Load& load = peer != nullptr    ? peer->status.load()
                                 : node == number() ? life_->status.load()
                                                    : mesh::Load::default_instance();
        const auto is_its_space = [&](const auto& entry) {
            return entry.second.deed.node == (node != number() ? node : 0);
        };
        rows.push_back(
            {node, member.name(),
             peer != nullptr && !peer->channel.is_heard(now_) ? "silent" : word_for(member.state()),
             member.node().url(), load.clients(), load.entities(), load.ghosts(),
             static_cast<std::uint32_t>(std::ranges::count(regions, node, &Regions::Region::node)),
             static_cast<std::uint32_t>(
                 std::ranges::count_if(parts_.world.open_spaces, is_its_space)),
             load.busy(), node == number()});
    }
    return rows;
}

}  // namespace ambit::cluster
