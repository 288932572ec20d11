#include "server/cluster/owners/homes.hpp"

namespace ambit::cluster {
namespace {

/// How far past a border something must be, so that walking along one hands nothing over.
constexpr float border_margin_m = 3;
constexpr std::size_t max_spaces_placed = 8;

double weight_of(const mesh::Load& load) {
    return load.in_regions() + load.in_spaces();
}

}  // namespace

bool Homes::is_leaving() const {
    return context_.members.is(context_.self, Member::LEAVING);
}

bool Homes::has_room(NodeNumber node) const {
    const Peer* const peer = context_.find(node);
    return peer != nullptr && peer->state == Member::LIVE &&
           (is_leaving() || peer->status.load().clients() < peer->status.load().max_clients());
}

NodeNumber Homes::least_loaded() const {
    NodeNumber best = 0;
    double least = HUGE_VAL;
    for (const auto& [node, peer] : context_.peers) {
        if (has_room(node) && weight_of(peer.status.load()) < least) {
            best = node;
            least = weight_of(peer.status.load());
        }
    }
    return best;
}

/// That node if it can take things, and otherwise this one.
NodeNumber Homes::or_else(NodeNumber node) const {
    return has_room(node) ? node : context_.self;
}

NodeNumber Homes::home_of_space(SpaceId space) const {
    const auto placed = placed_.find(space);
    const NodeNumber owner = context_.world.open_spaces.at(space).deed.node;
    return or_else(owner == 0 && placed != placed_.end() ? placed->second : owner);
}

NodeNumber Homes::home_of(Slot slot, NodeNumber going_to) const {
    const world::ReadOnlyWorld& world = context_.world;
    slot = root_of(world, slot);
    const world::Entity& entity = world.entities[slot];
    if (entity.is_ghost) {
        return or_else(world.tenures[slot].deed.node);
    }
    if (entity.space != 0 && world.open_spaces.contains(entity.space)) {
        return home_of_space(entity.space);
    }
    const Vec2 at = entity.motion.position;
    const NodeNumber owner = context_.regions.owner_at(at);
    const NodeNumber favoured = going_to != 0 ? going_to : context_.self;
    // A flight is short, and a handoff that came late would skip a stretch of it.
    if (owner == favoured || (!is_leaving() && world.projectiles.contains(entity.id))) {
        return or_else(favoured);
    }
    for (const Vec2 corner : {Vec2{-1, -1}, Vec2{-1, 1}, Vec2{1, -1}, Vec2{1, 1}}) {
        if (context_.regions.owner_at(at + corner * border_margin_m) == favoured) {
            return or_else(favoured);
        }
    }
    return or_else(owner);
}

NodeNumber Homes::home_of(const Traveller& thing, NodeNumber going_to) const {
    const world::ReadOnlyWorld& world = context_.world;
    if (thing.type == Traveller::Type::entity) {
        return home_of(world.slots.find(thing.id), going_to);
    }
    if (thing.type == Traveller::Type::space) {
        return home_of_space(static_cast<SpaceId>(thing.id));
    }
    const world::Seat& seat = *world.find_seat(thing.id);
    if (seat.entity != no_slot) {
        return home_of(seat.entity, going_to);
    }
    if (world.open_spaces.contains(seat.space)) {
        return home_of_space(seat.space);
    }
    return or_else(!is_leaving() ? 0 : has_room(going_to) ? going_to : least_loaded());
}

void Homes::gather(Family& family, const Traveller& thing) const {
    const world::ReadOnlyWorld& world = context_.world;
    std::set<Traveller> found;
    std::vector<Traveller> open;
    const auto add = [&](const Traveller& relative) {
        if (context_.owns(relative) && found.insert(relative).second) {
            open.push_back(relative);
        }
    };
    const auto add_entity = [&](Slot slot) {
        if (slot != no_slot) {
            add(entity_key(world.entities[slot].id));
        }
    };
    for (add(thing); !open.empty();) {
        const Traveller next = open.back();
        open.pop_back();
        SpaceId space = 0;
        if (next.type == Traveller::Type::space) {
            family.space = static_cast<SpaceId>(next.id);
            std::ranges::for_each(context_.tenancy.entities_in(*family.space), add, entity_key);
            std::ranges::for_each(context_.tenancy.clients_in(*family.space), add, client_key);
        } else if (next.type == Traveller::Type::client) {
            const world::Seat& seat = *world.find_seat(next.id);
            family.clients.push_back(next.id);
            add_entity(seat.entity);
            add_entity(seat.vehicle);
            space = seat.space;
        } else {
            const Slot slot = family.entities.emplace_back(world.slots.find(next.id));
            const world::Entity& entity = world.entities[slot];
            add(entity_key(entity.parent.value_or(0)));
            world.for_children(entity.id, add_entity);
            for (const auto& client : {entity.controller, world.stances[slot].driver}) {
                if (client) {
                    add(client_key(*client));
                }
            }
            space = entity.space;
        }
        if (!family.space) {
            add(space_key(space));
        }
    }
}

Family Homes::family_of(const Traveller& thing) const {
    const world::ReadOnlyWorld& world = context_.world;
    Family family{thing};
    gather(family, thing);
    std::ranges::sort(family.clients);
    if (family.space) {
        family.head = space_key(*family.space);
    } else if (!family.clients.empty()) {
        family.head = client_key(family.clients[0]);
    } else if (!family.entities.empty()) {
        family.head = entity_key(world.entities[std::ranges::min(family.entities)].id);
    }
    return family;
}

void Homes::place_spaces() {
    std::erase_if(placed_, [&](const auto& entry) {
        return !context_.owns(space_key(entry.first)) || !has_room(entry.second);
    });
    std::map<NodeNumber, double> loads;
    double own = weight_of(survey_.load());
    double total = own;
    for (const auto& [node, peer] : context_.peers) {
        if (has_room(node)) {
            total += loads[node] = weight_of(peer.status.load());
        }
    }
    const double mean = total / static_cast<double>(loads.size() + 1);
    if (loads.empty() || (!is_leaving() && (!placed_.empty() || !is_overweight(own, mean)))) {
        return;
    }
    std::map<SpaceId, double> weights;
    for (const auto& [space, open] : context_.world.open_spaces) {
        if (open.deed.node == 0 && !placed_.contains(space)) {
            weights[space] = 0;
        }
    }
    for (const Survey::Tile& tile : survey_.tiles()) {
        if (const auto found = weights.find(tile.area.space); found != weights.end()) {
            found->second = tile.weight;
        }
    }
    for (const auto& [space, weight] : weights) {
        auto& [node, load] =
            *std::ranges::min_element(loads, {}, [](const auto& entry) { return entry.second; });
        if (is_leaving() || (weight >= 1 && own > mean && load + weight <= own - weight &&
                             placed_.size() < max_spaces_placed)) {
            placed_[space] = node;
            load += weight;
            own -= weight;
        }
    }
}

}  // namespace ambit::cluster
