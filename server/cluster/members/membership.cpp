#include "server/cluster/members/membership.hpp"

#include <stdexcept>

namespace ambit::cluster {
namespace {

/// Statuses tell of a new version at once. This is for when they are lost.
constexpr double roster_poll_s = 0.5;

NodeNumber number_of(const mesh::Roster::Member& member) {
    return member.node().number();
}

}  // namespace

Membership::Membership(Store& store, Admission::Seat seat, const double& now)
    : leases(store, seat.roster.life(), seat.number, seat.asked_at, now),
      checkpoints(store, leases, seat.roster.life(), seat.number),
      store_(store),
      now_(now),
      self_(seat.number),
      roster_(std::move(seat.roster)),
      revision_(seat.revision) {}

const Member* Membership::find(NodeNumber node) const {
    const auto found = std::ranges::lower_bound(roster_.members(), node, {}, number_of);
    return found != roster_.members().end() && number_of(*found) == node ? &*found : nullptr;
}

std::vector<NodeNumber> Membership::all(Member::State state) const {
    std::vector<NodeNumber> nodes;
    for (const Member& member : roster_.members()) {
        if (member.state() == state) {
            nodes.push_back(number_of(member));
        }
    }
    return nodes;
}

bool Membership::is_eldest() const {
    // One that is empty will go without looking again, so it must restore nothing.
    const auto eldest = std::ranges::find_if(roster_.members(), [](const Member& member) {
        return member.state() != Member::DEAD && member.state() != Member::EMPTY;
    });
    return eldest != roster_.members().end() && number_of(*eldest) == self_;
}

void Membership::step(const Amend& amend) {
    if (has_resigned() && is_resigning_) {
        return;
    }
    if (leases.is_lost() || is_cast_out_ || is(self_, Member::DEAD) || has_resigned()) {
        throw std::runtime_error(
            "this node has lost its lease, so others have taken over what it owned; start it "
            "again");
    }
    leases.renew();
    checkpoints.step();
    std::vector<NodeNumber> fenced;
    for (const Member& member : roster_.members()) {
        if (number_of(member) != self_ && member.state() != Member::DEAD &&
            leases.watch(number_of(member))) {
            fenced.push_back(number_of(member));
        }
    }
    if (is_asking_) {
        return;
    }
    if (is_stale_ || now_ >= next_read_) {
        read();
    } else if (!fenced.empty()) {
        mesh::Roster next = roster_;
        for (Member& member : *next.mutable_members()) {
            if (std::ranges::count(fenced, number_of(member)) != 0) {
                member.set_state(Member::DEAD);
            }
        }
        write(std::move(next));
    } else if (amend && leases.is_held()) {
        if (mesh::Roster next = roster_; amend(next)) {
            write(std::move(next));
        }
    }
}

void Membership::read() {
    is_asking_ = true;
    is_stale_ = false;
    next_read_ = now_ + roster_poll_s;
    store_.read(roster_key, [this](const Store::Answer& answer) {
        is_asking_ = false;
        mesh::Roster roster;
        if (answer.outcome != Store::Outcome::done || answer.revision == revision_ ||
            !roster.ParseFromString(answer.value)) {
            return;
        }
        if (roster.life() != roster_.life() ||
            !std::ranges::is_sorted(roster.members(), {}, number_of)) {
            // A replica that is behind may still have the last life's.
            is_cast_out_ = answer.revision > revision_ && !is_resigning_;
            if (answer.revision > revision_ && is_resigning_) {
                roster_.clear_members();
            }
        } else if (roster.version() >= roster_.version()) {
            roster_ = std::move(roster);
            revision_ = answer.revision;
        }
    });
}

void Membership::write(mesh::Roster roster) {
    is_asking_ = true;
    roster.set_version(roster.version() + 1);
    std::string bytes = roster.SerializeAsString();
    store_.compare_and_set(roster_key, std::move(bytes), revision_,
                           [this, written = std::move(roster)](const Store::Answer& answer) {
                               is_asking_ = false;
                               is_stale_ = answer.outcome != Store::Outcome::done;
                               if (!is_stale_) {
                                   roster_ = written;
                                   revision_ = answer.revision;
                               }
                           });
}

}  // namespace ambit::cluster
