#include "server/cluster/ghosts/exporter.hpp"

namespace ambit::cluster {
namespace {

enum Happening : std::uint8_t { has_moved = 1, is_edited = 2, is_despawned = 4 };

/// A ghost is kept this much further out than it is first sent, and for at least this long.
constexpr float ghost_hysteresis_m = 4;
constexpr double least_ghost_life_s = 1;

}  // namespace

bool Exporter::take(const world::News& news) {
    const world::ReadOnlyWorld& world = context_.world;
    changes_.resize(world.entities.size());
    looks_.resize(world.entities.size());
    jumpers_ = std::exchange(arrivals_, {});
    const auto note = [&](Slot slot, Happening happening) {
        if (std::exchange(changes_[slot], changes_[slot] | happening) == 0) {
            changed_.push_back(slot);
        }
    };
    // The survey's slack allows for nothing faster.
    const float step =
        1.5F * world.rules.top_speed / static_cast<float>(world.settings.server.tick_rate);
    for (const world::News::Move& move : news.moves) {
        note(move.slot, has_moved);
        if (distance_squared(move.from, move.to.position) > step * step) {
            jumpers_.push_back(move.slot);
        }
    }
    for (const world::News::Spawned& spawn : news.spawns) {
        jumpers_.push_back(spawn.slot);
        note(spawn.slot, world.entities[spawn.slot].alive ? is_edited : is_despawned);
    }
    for (const Slot slot : news.edits) {
        note(slot, is_edited);
        if (const world::Entity& entity = world.entities[slot]; entity.alive) {
            const Looks looks{*world.interest.entity_rules(entity.id), entity.jumps,
                              world.tenures[slot].walls.size()};
            if (std::exchange(looks_[slot], looks) != looks) {
                jumpers_.push_back(slot);
            }
        }
    }
    for (const world::News::Revision& revision : news.revisions) {
        note(revision.slot, is_edited);
    }
    std::ranges::for_each(news.collections, [&](Slot slot) { note(slot, is_edited); });
    std::ranges::for_each(news.despawns, [&](Slot slot) { note(slot, is_despawned); });
    std::erase_if(jumpers_, [&](Slot slot) {
        const world::Entity& entity = world.entities[slot];
        return entity.is_ghost || !(entity.alive || entity.must_be_seen);
    });
    std::ranges::sort(jumpers_);
    jumpers_.erase(std::unique(jumpers_.begin(), jumpers_.end()), jumpers_.end());
    unsurveyed_.insert(unsurveyed_.end(), jumpers_.begin(), jumpers_.end());

    const auto is_missed = [&](Slot slot) {
        const Vec2 at = world.entities[slot].motion.position;
        return survey_.misses(
            {world.entities[slot].space, {at, at}, *world.settings.cluster.reach_m});
    };
    return std::ranges::any_of(jumpers_, is_missed) ||
           std::ranges::any_of(news.refreshed, [&](ClientId client) {
               const world::Seat* const seat = world.find_seat(client);
               return seat != nullptr && survey_.misses(*seat);
           });
}

bool Exporter::holds(NodeNumber node, Slot slot) const {
    const auto holder = holders_.find(node);
    return holder != holders_.end() && slot < holder->second.holds.size() &&
           holder->second.holds[slot];
}

bool Exporter::is_wanted(NodeNumber node, const Peer& peer, Slot slot, float slack) const {
    const SpaceId space = context_.world.entities[slot].space;
    return peer.wants.includes(context_.world, slot, slack) ||
           (space != 0 && context_.deed_of(space_key(space)).value_or(world::Deed()).node == node);
}

void Exporter::add(Holder& holder, Slot slot) {
    holder.holds.resize(context_.world.entities.size());
    if (!holder.holds[slot]) {
        holder.holds[slot] = true;
        holder.ghosts.push_back({slot, 0, context_.world.tick()});
        context_.tenancy.count_holder(slot, 1);
    }
}

void Exporter::add_with_parents(Holder& holder, Slot slot) {
    const world::ReadOnlyWorld& world = context_.world;
    do {
        add(holder, slot);
        slot = world.find_alive(world.entities[slot].parent.value_or(0));
    } while (slot != no_slot && !world.entities[slot].is_ghost);
}

void Exporter::remove(Holder& holder, Slot slot) {
    holder.holds[slot] = false;
    context_.tenancy.count_holder(slot, -1);
}

void Exporter::review(NodeNumber node, Peer& peer, Holder& holder) {
    const world::ReadOnlyWorld& world = context_.world;
    const float slack = survey_.slack();
    const Tick least_life = context_.ticks_in(least_ghost_life_s);
    const auto has_held_child = [&](Slot slot) {
        bool has_one = false;
        world.for_children(world.entities[slot].id,
                           [&](Slot child) { has_one = has_one || holder.holds[child]; });
        return has_one;
    };
    std::erase_if(holder.ghosts, [&](const Ghost& ghost) {
        // The node must first have the change that took it away, or a client would see it vanish.
        const bool goes = (changes_[ghost.slot] & ~has_moved) == 0 &&
                          world.tick() - ghost.since > least_life &&
                          !is_wanted(node, peer, ghost.slot, slack + ghost_hysteresis_m) &&
                          !has_held_child(ghost.slot);
        if (goes) {
            remove(holder, ghost.slot);
            peer.frame().add_unwanted(world.entities[ghost.slot].id);
        }
        return goes;
    });
    const auto is_candidate = [&](Slot slot) {
        return slot != no_slot && !holder.holds[slot] && world.entities[slot].alive &&
               !world.entities[slot].is_ghost;
    };
    const auto consider = [&](Slot slot) {
        if (is_candidate(slot) && is_wanted(node, peer, slot, slack)) {
            add_with_parents(holder, slot);
        }
    };
    std::vector<Box> near;
    for (const Survey::Tile& tile : survey_.tiles()) {
        near.clear();
        for (const Wants::Area& area : peer.wants.areas_in(tile.area.space)) {
            if (const Box box = area.box.grown(area.reach + slack);
                box.overlaps(tile.area.box.grown(slack))) {
                near.push_back(box);
            }
        }
        for (const Slot slot : near.empty() ? std::span<const Slot>() : tile.slots) {
            const auto holds_it = [&](const Box& box) {
                return box.contains(world.entities[slot].motion.position);
            };
            if (!holder.holds[slot] && std::ranges::any_of(near, holds_it)) {
                consider(slot);
            }
        }
    }
    std::ranges::for_each(survey_.specials(), consider);
    std::ranges::for_each(unsurveyed_, consider);
    for (const EntityId entity : peer.wants.pinned) {
        consider(world.slots.find(entity));
    }
}

void Exporter::write(const world::News& news) {
    const world::ReadOnlyWorld& world = context_.world;
    write_spaces(news);
    const float slack = survey_.slack();
    for (auto& [node, peer] : context_.peers) {
        Holder& holder = holders_[node];
        holder.holds.resize(world.entities.size());
        if (std::exchange(peer.has_new_wants, false)) {
            review(node, peer, holder);
        }
        for (const Slot slot : jumpers_) {
            if (holder.holds[slot] || is_wanted(node, peer, slot, slack)) {
                add_with_parents(holder, slot);
            }
        }
        write_ghosts(peer, holder, news.tick);
        for (const auto& [slot, poses] : news.animations) {
            if (holder.holds[slot]) {
                mesh::Frame::Numbers& out = *peer.frame().add_animations();
                out.set_entity(world.entities[slot].id);
                for (const auto& [at, turn] : poses) {
                    for (const float number : {at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w}) {
                        out.add_numbers(number);
                    }
                }
            }
        }
    }
}

void Exporter::write_ghosts(Peer& peer, Holder& holder, Tick tick) {
    for (Ghost& ghost : holder.ghosts) {
        if (changes_[ghost.slot] != 0 || ghost.stamp != context_.tracks.stamp(ghost.slot)) {
            write_change(peer, ghost, tick);
        }
    }
    sort_parents_first(*peer.outgoing.mutable_entities());
}

void Exporter::write_change(Peer& peer, Ghost& ghost, Tick tick) const {
    const world::ReadOnlyWorld& world = context_.world;
    const world::Entity& entity = world.entities[ghost.slot];
    const std::uint8_t changes = changes_[ghost.slot];
    const replication::Stamp stamp = context_.tracks.stamp(ghost.slot);
    const replication::Stamp sent = std::exchange(ghost.stamp, stamp);
    mesh::Frame& frame = peer.frame();
    if (sent == 0 || (changes & ~has_moved) != 0) {
        mesh::Entity& copy = *frame.add_entities();
        world::write_entity(world, ghost.slot, context_.self, sent == 0, copy);
        context_.tracks.keyframe(ghost.slot).write(*copy.mutable_keyframe(), tick);
        if (!entity.alive) {
            frame.add_destroyed(entity.id);
        }
        return;
    }
    if (changes != 0 && entity.rides) {
        mesh::Frame::Numbers& rider = *frame.add_riders();
        rider.set_entity(entity.id);
        world::write_place(world, ghost.slot, *rider.mutable_numbers());
    } else if (changes != 0) {
        frame.add_movers(entity.id);
        world::write_place(world, ghost.slot, *frame.mutable_places());
    }
    if (sent != stamp) {
        mesh::Frame::Keyframe& out = *frame.add_keyframes();
        out.set_entity(entity.id);
        context_.tracks.keyframe(ghost.slot).write(*out.mutable_keyframe(), tick);
    }
}

void Exporter::finish() {
    const auto is_gone = [&](Slot slot) { return (changes_[slot] & is_despawned) != 0; };
    const bool has_despawns = std::ranges::any_of(changed_, [&](Slot slot) {
        return is_gone(slot) && context_.world.tenures[slot].holders != 0;
    });
    for (auto& [node, holder] : holders_) {
        if (has_despawns || std::exchange(holder.has_releases, false)) {
            std::erase_if(holder.ghosts, [&, &each = holder](const Ghost& ghost) {
                if (is_gone(ghost.slot) && each.holds[ghost.slot]) {
                    remove(each, ghost.slot);
                }
                return !each.holds[ghost.slot];
            });
        }
    }
    for (const Slot slot : std::exchange(changed_, {})) {
        changes_[slot] = 0;
    }
}

void Exporter::write_spaces(const world::News& news) {
    for (const world::News::OpenedSpace& opened : news.opened) {
        if (context_.owns(space_key(opened.space))) {
            adopt_space(opened.space);
        }
    }
    for (const SpaceId space : news.closed) {
        if (spaces_.erase(space) != 0) {
            for (auto& [node, peer] : context_.peers) {
                peer.frame().add_closed_spaces(space);
            }
        }
    }
    for (auto& [node, peer] : context_.peers) {
        const bool knows = std::exchange(holders_[node].knows_spaces, true);
        for (const SpaceId space : knows ? new_spaces_ : spaces_) {
            if (spaces_.contains(space)) {
                world::write_space(context_.world, space, context_.self,
                                   *peer.frame().add_spaces());
            }
        }
    }
    new_spaces_.clear();
}

void Exporter::release(Slot slot, const world::Deed& deed, mesh::Entity& copy) {
    copy.add_holders(context_.self);
    for (auto& [node, holder] : holders_) {
        if (context_.world.tenures[slot].holders == 0 || !holds(node, slot)) {
            continue;
        }
        remove(holder, slot);
        holder.has_releases = true;
        if (node != deed.node) {
            copy.add_holders(node);
            mesh::Frame::Moved& moved = *context_.peers.at(node).frame().add_moved();
            write_key(entity_key(copy.id()), *moved.mutable_key());
            world::write_deed(deed, context_.self, *moved.mutable_deed());
        }
    }
}

void Exporter::adopt(Slot slot, const mesh::Entity& copy) {
    arrivals_.push_back(slot);
    for (const NodeNumber node : copy.holders()) {
        if (context_.find(node) != nullptr) {
            add(holders_[node], slot);
        }
    }
}

void Exporter::release_space(SpaceId space, const world::Deed& deed) {
    spaces_.erase(space);
    for (auto& [node, peer] : context_.peers) {
        if (node != deed.node) {
            mesh::Frame::Moved& moved = *peer.frame().add_moved();
            write_key(space_key(space), *moved.mutable_key());
            world::write_deed(deed, context_.self, *moved.mutable_deed());
        }
    }
}

void Exporter::adopt_space(SpaceId space) {
    spaces_.insert(space);
    new_spaces_.insert(space);
}

void Exporter::forget(NodeNumber node) {
    if (auto gone = holders_.extract(node)) {
        for (const Ghost& ghost : gone.mapped().ghosts) {
            remove(gone.mapped(), ghost.slot);
        }
    }
}

}  // namespace ambit::cluster
