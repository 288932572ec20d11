#include "server/cluster/owners/departures.hpp"

#include "proto/protocol.hpp"

namespace ambit::cluster {
namespace {

/// Each entity is looked at in one of this many ticks, unless it has jumped.
constexpr Tick scan_ticks = 8;

constexpr std::size_t max_moves = 512;
constexpr std::size_t max_offers_per_tick = 16;
constexpr std::size_t max_entities_per_tick = 256;

/// How long a client has to reach its new node; and the wait before it is asked again.
constexpr double offer_patience_s = 4;
constexpr double put_off_s = 2;

std::string packed_by_game(Context& context, const Traveller& thing) {
    std::string data;
    context.host.call_game("on_pack", [&](Game& game, World& world) {
        if (std::string given = game.on_pack(world, thing);
            given.size() <= protocol::max_event_bytes) {
            data = std::move(given);
        } else {
            throw std::invalid_argument("on_pack returned more than 64 KiB");
        }
    });
    return data;
}

}  // namespace

void pack(Context& context, const Family& family, mesh::Parcel& out) {
    const world::ReadOnlyWorld& world = context.world;
    const auto add_data = [&](auto& copy, const Traveller& thing) {
        if (std::string data = packed_by_game(context, thing); !data.empty()) {
            copy.set_data(std::move(data));
        }
    };
    if (family.space) {
        mesh::Space& copy = *out.add_spaces();
        world::write_space(world, *family.space, context.self, copy);
        add_data(copy, space_key(*family.space));
    }
    for (const Slot slot : family.entities) {
        mesh::Entity& copy = *out.add_entities();
        world::write_entity(world, slot, context.self, true, copy);
        add_data(copy, entity_key(copy.id()));
    }
    for (const ClientId client : family.clients) {
        mesh::Seat& copy = *out.add_seats();
        world::write_seat(world, *world.find_seat(client), copy);
        copy.mutable_deed()->set_node(context.self);
        copy.set_ticket(context.host.ticket_of(client));
        add_data(copy, client_key(client));
    }
}

void Departures::step() {
    const world::ReadOnlyWorld& world = context_.world;
    offers_left_ = max_offers_per_tick;
    entities_left_ = max_entities_per_tick;
    std::erase_if(put_off_, [&](const auto& entry) { return context_.now >= entry.second; });
    for (auto next = moves_.begin(); next != moves_.end();) {
        next = advance(next->first, next->second) ? std::next(next) : moves_.erase(next);
    }
    const auto consider_entity = [&](Slot slot) {
        if (const world::Entity& entity = world.entities[slot];
            entity.alive && !entity.is_ghost && parts_.homes.home_of(slot, 0) != context_.self) {
            consider(entity_key(entity.id));
        }
    };
    std::ranges::for_each(parts_.exporter.jumpers(), consider_entity);
    const Tick turn = context_.frame_tick % scan_ticks;
    for (auto slot = static_cast<Slot>(turn); slot < world.entities.size(); slot += scan_ticks) {
        consider_entity(slot);
    }
    if (turn == 0) {
        std::vector<Traveller> placeless;
        for (const auto& [client, seat] : world.seats) {
            if (seat.entity == no_slot) {
                placeless.push_back(client_key(client));
            }
        }
        for (const auto& [space, node] : parts_.homes.placed_spaces()) {
            placeless.push_back(space_key(space));
        }
        std::ranges::sort(placeless);
        std::ranges::for_each(placeless, [&](const Traveller& thing) { consider(thing); });
    }
    // The game may change the world, and nothing that has yet to be packed must have changed.
    for (const Traveller& thing : std::exchange(departed_, {})) {
        context_.host.call_game("on_depart",
                                [&](Game& game, World& open) { game.on_depart(open, thing); });
    }
}

void Departures::consider(const Traveller& thing) {
    const world::ReadOnlyWorld& world = context_.world;
    if (entities_left_ == 0 || !context_.owns(thing) ||
        parts_.homes.home_of(thing) == context_.self) {
        return;
    }
    // A space's family is large, and each of its members would gather it again.
    if (thing.type == Traveller::Type::entity) {
        const world::Entity& entity = world.entities[world.slots.find(thing.id)];
        if (context_.owns(space_key(entity.space)) ||
            (entity.controller && moves_.contains(client_key(*entity.controller)))) {
            return;
        }
    }
    const Family family = parts_.homes.family_of(thing);
    const NodeNumber home = parts_.homes.home_of(family.head);
    const bool has_room =
        family.clients.empty() || (offers_left_ != 0 && moves_.size() < max_moves);
    if (home == context_.self || !has_room || moves_.contains(family.head) ||
        put_off_.contains(family.head)) {
        return;
    }
    offers_left_ -= std::min(offers_left_, family.clients.size());
    if (Move move{home, context_.now}; advance(family.head, move) && !family.clients.empty()) {
        moves_.emplace(family.head, std::move(move));
    }
}

bool Departures::advance(const Traveller& head, Move& move) {
    const Family family = context_.owns(head) ? parts_.homes.family_of(head) : Family();
    if (family.head != head || parts_.homes.home_of(head, move.to) != move.to) {
        call_off(move);
        return false;
    }
    // Once it is sent, nobody plays it until it arrives.
    if (!context_.peers.at(move.to).channel.is_prompt(context_.now)) {
        move.since = context_.now;
        return true;
    }
    const bool is_leaving = context_.members.is(context_.self, Member::LEAVING);
    const bool is_late = context_.now - move.since > offer_patience_s;
    const bool is_due = context_.frame_tick % context_.ticks_in(Leases::renewal_s) == 0;
    bool is_ready = true;
    for (const ClientId client : family.clients) {
        const world::Seat& seat = *context_.world.find_seat(client);
        const Host::Standing standing = context_.host.standing_of(client);
        if (standing == Host::Standing::playing) {
            invite(seat, move, is_due);
        } else if (const auto offer = move.offers.find(client); offer != move.offers.end()) {
            offer->second.is_ready = false;
        }
        const bool is_linked = move.offers.contains(client) && move.offers[client].is_ready;
        // One that is away may be about to resume here.
        const bool may_go_unlinked =
            is_late && seat.observing && (is_leaving || standing == Host::Standing::away);
        is_ready = is_ready && (is_linked || may_go_unlinked);
    }
    if (is_ready) {
        depart(family, move);
    } else if (is_late && !is_leaving) {
        call_off(move);
        put_off_[head] = context_.now + put_off_s;
    } else {
        return true;
    }
    return false;
}

void Departures::invite(const world::Seat& seat, Move& move, bool is_due) {
    const ClientId client = seat.info.id;
    Offer& offer = move.offers[client];
    if (offer.number == 0 || context_.host.offer_to(client) != offer.number) {
        // Another node's offer to the same client must not be taken for this one.
        offer = {context_.self << 20 | (++last_offer_ % 0xFFFFF + 1)};
        wire::Handoff handoff;
        *handoff.mutable_to() = context_.members.find(move.to)->node();
        handoff.set_number(offer.number);
        context_.host.offer(client, handoff);
    } else if (!is_due) {
        return;
    }
    mesh::Frame::Guest& guest = *context_.peers.at(move.to).frame().add_guests();
    guest.set_client(client);
    guest.set_handoff(offer.number);
    guest.set_ticket(context_.host.ticket_of(client));
    Wants wants;
    wants.add(context_.world, seat);
    wants.sort();
    wants.write(*guest.mutable_wants());
    std::vector<EntityId> members;
    require(context_.world.interest.set_of(seat.info.observer, members));
    guest.mutable_members()->Add(members.begin(), members.end());
}

void Departures::call_off(const Move& move) {
    for (const auto& [client, offer] : move.offers) {
        if (Peer* const peer = context_.find(move.to)) {
            peer->frame().add_guests()->set_client(client);
        }
    }
}

void Departures::read(const mesh::Frame& frame, NodeNumber from) {
    for (const mesh::Frame::Ready& ready : frame.ready()) {
        for (auto& [head, move] : moves_) {
            if (const auto offer = move.offers.find(ready.client());
                offer != move.offers.end() && move.to == from) {
                offer->second.is_ready = offer->second.number == ready.handoff();
            }
        }
    }
    if (frame.saved() != 0) {
        std::erase_if(unsaved_, [&](const Sent& sent) {
            return sent.to == from && sent.tick <= frame.saved();
        });
    }
}

void Departures::forget(NodeNumber node) {
    std::erase_if(unsaved_, [&](const Sent& sent) { return sent.to == node; });
}

void Departures::sign_over(mesh::Parcel& parcel, NodeNumber to) {
    const auto next_deed = [&](const Traveller& thing, mesh::Deed& deed) {
        parts_.directory.note(thing, deed.generation(), to);
        deed.set_node(to);
        deed.set_generation(std::max(deed.generation() + 1, context_.frame_tick));
        departed_.push_back(thing);
        if (thing.type != Traveller::Type::client) {
            parts_.importer.await_claim(thing);
        }
        return world::Deed{to, deed.generation()};
    };
    for (mesh::Seat& copy : *parcel.mutable_seats()) {
        next_deed(client_key(copy.client()), *copy.mutable_deed());
    }
    for (mesh::Entity& copy : *parcel.mutable_entities()) {
        const Slot slot = context_.world.slots.find(copy.id());
        const world::Deed deed = next_deed(entity_key(copy.id()), *copy.mutable_deed());
        context_.tracks.keyframe(slot).write(*copy.mutable_keyframe(), context_.frame_tick);
        parts_.exporter.release(slot, deed, copy);
        context_.tenancy.sign_over(slot, deed);
        context_.echoes.push_back({slot});
    }
    for (mesh::Space& copy : *parcel.mutable_spaces()) {
        const world::Deed deed = next_deed(space_key(copy.id()), *copy.mutable_deed());
        parts_.exporter.release_space(copy.id(), deed);
        context_.tenancy.sign_over_space(copy.id(), deed);
    }
}

void Departures::depart(const Family& family, const Move& move) {
    mesh::Frame& frame = context_.peers.at(move.to).frame();
    mesh::Parcel& parcel = *frame.add_parcels();
    pack(context_, family, parcel);
    sort_parents_first(*parcel.mutable_entities());
    sign_over(parcel, move.to);
    unsaved_.push_back({move.to, context_.frame_tick, parcel});
    for (mesh::Seat& copy : *parcel.mutable_seats()) {
        const auto offer = move.offers.find(copy.client());
        const bool is_linked = offer != move.offers.end() && offer->second.is_ready;
        std::vector<EntityId> members;
        require(context_.world.interest.set_of(copy.observer(), members));
        copy.mutable_members()->Add(members.begin(), members.end());
        context_.host.release(copy.client(), move.to, is_linked, copy);
        if (is_linked) {
            parts_.broadcasts.write_heard(*copy.mutable_connection());
        }
        context_.tenancy.release(copy.client());
    }
    entities_left_ -= std::min(entities_left_, family.entities.size());
    context_.figures.entities_out += family.entities.size();
    context_.figures.clients_out += family.clients.size();
}

}  // namespace ambit::cluster
