#include "server/cluster/owners/arrivals.hpp"

namespace ambit::cluster {
namespace {

/// Wants cross the bus in one tick, and ghosts come back in the next.
constexpr Tick answer_ticks = 3;
/// In a crowd, something has always just entered a set.
constexpr double ghost_patience_s = 1.5;
constexpr double guest_silence_s = 3;

}  // namespace

void Arrivals::read(const mesh::Frame& frame, NodeNumber from) {
    for (const mesh::Frame::Guest& guest : frame.guests()) {
        context_.skip_if_invalid([&] { read_guest(guest, from); });
    }
    for (const mesh::Parcel& parcel : frame.parcels()) {
        take(parcel, from, frame.tick());
    }
    if (!frame.parcels().empty() || !frame.letters().empty()) {
        unsaved_[from] = frame.tick();
    }
}

void Arrivals::read_guest(const mesh::Frame::Guest& in, NodeNumber from) {
    const auto known = guests_.find(in.client());
    if (in.handoff() == 0) {
        if (known != guests_.end() && known->second.from == from) {
            guests_.erase(known);
            context_.host.expect(in.client(), {});
        }
        return;
    }
    if (context_.owns(client_key(in.client())) ||
        (known == guests_.end() && guests_.size() == max_guests)) {
        return;
    }
    Guest& guest = guests_[in.client()];
    if (guest.from != from || guest.handoff != in.handoff()) {
        guest = {from, in.handoff(), context_.now};
        context_.host.expect(in.client(), in.ticket());
    }
    guest.heard_at = context_.now;
    guest.wants.read(in.wants());
    guest.members.assign(in.members().begin(), in.members().end());
}

Wants Arrivals::take_wants() {
    Wants wants;
    for (auto& [client, guest] : guests_) {
        wants.add(guest.wants);
        guest.published = guest.published.value_or(context_.world.tick());
    }
    return wants;
}

bool Arrivals::has_ghosts_for(const Guest& guest) const {
    const auto is_known = [&](EntityId entity) {
        const Slot slot = context_.world.slots.find(entity);
        return slot != no_slot && !context_.world.tenures[slot].lives_on;
    };
    return guest.published && context_.world.tick() >= *guest.published + answer_ticks &&
           (context_.has_waited(guest.since, ghost_patience_s) ||
            std::ranges::all_of(guest.members, is_known));
}

void Arrivals::step() {
    // A client must not come while some node has yet to hear of this one, and sends it no events.
    is_known_ = is_known_ || std::ranges::all_of(context_.peers, [&](const auto& entry) {
                    return entry.second.status.roster_version() >= first_version_;
                });
    for (auto next = guests_.begin(); next != guests_.end();) {
        auto& [client, guest] = *next;
        Peer* const peer = context_.find(guest.from);
        if (peer == nullptr || context_.has_waited(guest.heard_at, guest_silence_s)) {
            context_.host.expect(client, {});
            next = guests_.erase(next);
            continue;
        }
        const bool is_ready = is_known_ && context_.host.standby_of(client) == guest.handoff &&
                              (guest.is_ready || has_ghosts_for(guest));
        if (std::exchange(guest.is_ready, is_ready) != is_ready) {
            mesh::Frame::Ready& ready = *peer->frame().add_ready();
            ready.set_client(client);
            ready.set_handoff(is_ready ? guest.handoff : 0);
        }
        ++next;
    }
}

bool Arrivals::take_entity(const mesh::Entity& copy, NodeNumber from, Tick tick) {
    parts_.importer.take_space_of(copy);
    const Slot slot = context_.tenancy.put(copy, {0, copy.deed().generation()}, tick);
    if (slot == no_slot) {
        return false;
    }
    parts_.importer.echo(slot, copy, tick);
    parts_.exporter.adopt(slot, copy);
    ++(from != 0 ? context_.figures.entities_in : context_.figures.entities_restored);
    return true;
}

void Arrivals::take_seat(const mesh::Seat& copy, NodeNumber from) {
    const world::Seat& seat = context_.tenancy.put(copy);
    guests_.erase(copy.client());
    ++context_.figures.clients_in;
    if (context_.host.adopt(seat, copy, from)) {
        parts_.broadcasts.repeat(copy, from);
    }
}

void Arrivals::take(const mesh::Parcel& parcel, NodeNumber from, Tick tick) {
    std::vector<Arrival> arrivals;
    const auto admit = [&](const Traveller& thing, const auto& copy, const auto& put) {
        parts_.directory.note(thing, copy.deed().generation());
        context_.skip_if_invalid([&] {
            if (put()) {
                parts_.importer.note_claim(thing);
                arrivals.push_back({thing, copy.data(), from == 0});
            }
        });
    };
    for (const mesh::Space& copy : parcel.spaces()) {
        admit(space_key(copy.id()), copy, [&] {
            const bool is_open = parts_.importer.take(copy, {0, copy.deed().generation()});
            if (is_open) {
                parts_.exporter.adopt_space(copy.id());
            }
            return is_open;
        });
    }
    for (const mesh::Entity& copy : parcel.entities()) {
        admit(entity_key(copy.id()), copy, [&] { return take_entity(copy, from, tick); });
    }
    for (const mesh::Seat& copy : parcel.seats()) {
        admit(client_key(copy.client()), copy, [&] {
            take_seat(copy, from);
            return true;
        });
    }
    for (const Arrival& arrival : arrivals) {
        // The game may have despawned it as another arrived.
        if (context_.owns(arrival.traveller)) {
            context_.host.call_game(
                "on_arrive", [&](Game& game, World& world) { game.on_arrive(world, arrival); });
        }
    }
}

}  // namespace ambit::cluster
