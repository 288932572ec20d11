#include "server/cluster/owners/recovery.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ambit::cluster {
namespace {

Traveller key_of(const mesh::Space& copy) {
    return space_key(copy.id());
}
Traveller key_of(const mesh::Entity& copy) {
    return entity_key(copy.id());
}
Traveller key_of(const mesh::Seat& copy) {
    return client_key(copy.client());
}

/// Adds the latest copy of each thing, from one of a parcel's lists, unless a receipt rules it out.
template <class Copy>
void choose_copies(const std::vector<mesh::Testimony>& testimonies,
                   const google::protobuf::RepeatedPtrField<Copy>& (mesh::Parcel::*list)() const,
                   const std::map<Traveller, std::uint64_t>& receipts, Tick now,
                   google::protobuf::RepeatedPtrField<Copy>& out) {
    std::map<Traveller, const Copy*> latest;
    for (const mesh::Testimony& testimony : testimonies) {
        for (const Copy& copy : (testimony.copies().*list)()) {
            const Copy*& best = latest[key_of(copy)];
            if (best == nullptr || copy.deed().generation() > best->deed().generation()) {
                best = &copy;
            }
        }
    }
    for (const auto& [thing, copy] : latest) {
        const std::uint64_t generation = copy->deed().generation();
        if (const auto receipt = receipts.find(thing);
            receipt == receipts.end() || receipt->second < generation) {
            Copy& chosen = *out.Add() = *copy;
            chosen.mutable_deed()->set_generation(std::max(generation + 1, now));
        }
    }
}

void add_receipt(const Traveller& thing, std::uint64_t generation, mesh::Testimony& out) {
    mesh::Testimony::Receipt& receipt = *out.add_receipts();
    write_key(thing, *receipt.mutable_key());
    receipt.set_generation(generation);
}

}  // namespace

void Recovery::read(const mesh::Frame& frame, NodeNumber from) {
    if (!frame.inquiry().empty()) {
        inquiries_[from].assign(frame.inquiry().begin(), frame.inquiry().end());
    }
    if (frame.has_testimony() && witnesses_.contains(from) &&
        std::ranges::equal(frame.testimony().dead(), dead_)) {
        witnesses_[from] = frame.testimony();
    }
}

void Recovery::testify(const std::vector<NodeNumber>& dead, mesh::Testimony& out) const {
    out.mutable_dead()->Add(dead.begin(), dead.end());
    for (const Departures::Sent& sent : parts_.departures.unsaved()) {
        if (std::ranges::count(dead, sent.to) != 0) {
            out.mutable_copies()->MergeFrom(sent.parcel);
        }
    }
    for (const auto& [thing, note] : parts_.directory.notes()) {
        add_receipt(thing, note.generation, out);
    }
}

void Recovery::step() {
    const Membership& members = context_.members;
    // Until this node knows that they are dead, it may yet take a parcel from them.
    std::erase_if(inquiries_, [&](const auto& entry) {
        const auto& [asker, dead] = entry;
        const auto is_known_dead = [&](NodeNumber node) {
            return node <= members.roster().last_number() && context_.find(node) == nullptr;
        };
        Peer* const peer = context_.find(asker);
        const bool is_ready = peer != nullptr && std::ranges::all_of(dead, is_known_dead);
        if (is_ready) {
            peer->frame().clear_testimony();
            testify(dead, *peer->frame().mutable_testimony());
        }
        return is_ready || peer == nullptr;
    });
    if (!members.is_eldest()) {
        return;
    }
    if (context_.has_dead) {
        inquire(members.all(Member::DEAD));
    } else if (!members.roster().is_filled() && !std::exchange(is_filled_, true)) {
        context_.host.call_game(
            "on_fill", [](Game& game, World& world) { game.on_fill(world, world.bounds()); });
    }
    if (!context_.has_dead) {
        dead_.clear();
        for (const NodeNumber buried : std::exchange(restored_, {})) {
            context_.members.checkpoints.erase(buried);
        }
    }
}

void Recovery::inquire(const std::vector<NodeNumber>& dead) {
    if (std::ranges::includes(restored_, dead)) {
        return;
    }
    if (std::exchange(dead_, dead) != dead) {
        witnesses_.clear();
    }
    bool is_complete = true;
    for (auto& [node, peer] : context_.peers) {
        const auto [witness, is_new] = witnesses_.try_emplace(node);
        if (is_new) {
            peer.frame().mutable_inquiry()->Assign(dead.begin(), dead.end());
        }
        is_complete = is_complete && witness->second;
    }
    for (const NodeNumber node : dead) {
        is_complete = context_.members.checkpoints.fetch(node) != nullptr && is_complete;
    }
    if (!is_complete) {
        return;
    }
    std::vector<mesh::Testimony> testimonies(1);
    testify(dead, testimonies[0]);
    for (auto& [node, testimony] : std::exchange(witnesses_, {})) {
        testimonies.push_back(std::move(testimony).value_or(mesh::Testimony()));
    }
    for (const NodeNumber node : dead) {
        if (!testimonies.emplace_back().ParseFromString(
                *context_.members.checkpoints.fetch(node))) {
            // The world goes on without it, since no other node would do better.
            testimonies.back().Clear();
            ++context_.figures.faults;
            context_.host.notify("lost",
                                 fmt::format("the store has lost node {}'s checkpoint", node));
        }
        is_filled_ = is_filled_ || testimonies.back().is_filled();
    }
    restore(testimonies);
    restored_.insert(restored_.end(), dead.begin(), dead.end());
    std::ranges::sort(restored_);
    restored_.erase(std::unique(restored_.begin(), restored_.end()), restored_.end());
    began_at_ = -HUGE_VAL;
}

void Recovery::restore(const std::vector<mesh::Testimony>& testimonies) {
    std::map<Traveller, std::uint64_t> receipts;
    for (const mesh::Testimony& testimony : testimonies) {
        for (const mesh::Testimony::Receipt& receipt : testimony.receipts()) {
            context_.skip_if_invalid([&] {
                std::uint64_t& generation = receipts[read_key(receipt.key())];
                generation = std::max(generation, receipt.generation());
            });
        }
    }
    const Tick now = context_.world.tick();
    mesh::Parcel parcel;
    choose_copies(testimonies, &mesh::Parcel::spaces, receipts, now, *parcel.mutable_spaces());
    choose_copies(testimonies, &mesh::Parcel::entities, receipts, now, *parcel.mutable_entities());
    choose_copies(testimonies, &mesh::Parcel::seats, receipts, now, *parcel.mutable_seats());
    // A projectile's flight has probably ended since, and must not do its harm twice.
    auto& entities = *parcel.mutable_entities();
    entities.erase(std::remove_if(entities.begin(), entities.end(),
                                  [](const mesh::Entity& copy) { return copy.has_projectile(); }),
                   entities.end());
    std::ranges::for_each(entities, world::outdate_what_was_lost);
    sort_parents_first(entities);
    parts_.arrivals.take(parcel, 0, now);
    context_.host.notify("restored", fmt::format("restored {} clients and {} entities from node {}",
                                                 parcel.seats_size(), parcel.entities_size(),
                                                 fmt::join(dead_, ", ")));
}

void Recovery::note_saved() {
    if (!saving_ || !context_.members.checkpoints.is_saved()) {
        return;
    }
    saved_ = *std::exchange(saving_, std::nullopt);
    context_.saved_tick = saved_.tick;
    for (const auto& [node, tick] : saved_.parcels) {
        if (Peer* const peer = context_.find(node)) {
            peer->frame().set_saved(tick);
        }
    }
}

void Recovery::save() {
    const world::ReadOnlyWorld& world = context_.world;
    if (saving_ || context_.now - began_at_ < checkpoint_interval_s - 1e-3) {
        return;
    }
    began_at_ = context_.now;
    // What the game has done since the tick ended is in it too, but notes count that as later.
    saving_ = {context_.frame_tick, context_.frame_tick, parts_.arrivals.take_unsaved(), restored_,
               is_filled_};
    checkpoint_.Clear();
    checkpoint_.set_is_filled(is_filled_);
    mesh::Parcel& copies = *checkpoint_.mutable_copies();
    for (const auto& [space, open] : world.open_spaces) {
        if (open.deed.node == 0) {
            pack(context_, {.space = space}, copies);
        }
    }
    Family all;
    for (Slot slot = 0; slot < world.entities.size(); ++slot) {
        if (world.entities[slot].alive && !world.entities[slot].is_ghost) {
            all.entities.push_back(slot);
        }
    }
    for (const auto& [client, seat] : world.seats) {
        if (seat.observing) {
            all.clients.push_back(client);
        } else if (seat.entity != no_slot) {
            std::erase(all.entities, seat.entity);
        }
    }
    pack(context_, all, copies);
    for (const Departures::Sent& sent : parts_.departures.unsaved()) {
        copies.MergeFrom(sent.parcel);
        saving_->settled = std::min(saving_->settled, sent.tick);
    }
    for (const auto& [thing, note] : parts_.directory.notes()) {
        if (!context_.owns(thing)) {
            add_receipt(thing, note.generation, checkpoint_);
        }
    }
    std::string bytes = checkpoint_.SerializeAsString();
    context_.figures.checkpoint_bytes += bytes.size();
    context_.members.checkpoints.save(std::move(bytes));
}

bool Recovery::amend(mesh::Roster& roster) const {
    auto& members = *roster.mutable_members();
    const auto buried = std::remove_if(members.begin(), members.end(), [&](const auto& member) {
        return std::ranges::count(saved_.restored, member.node().number()) != 0;
    });
    const bool has_changed = buried != members.end() || (saved_.is_filled && !roster.is_filled());
    members.erase(buried, members.end());
    roster.set_is_filled(roster.is_filled() || saved_.is_filled);
    return has_changed;
}

}  // namespace ambit::cluster
