#include "server/cluster/ghosts/survey.hpp"

namespace ambit::cluster {
namespace {

/// Of an entity's load, beside a client's.
constexpr double entity_weight = 0.02;
constexpr int quantiles = 32;
/// Past this many, the tiles are made larger, which bounds the size of a status.
constexpr std::size_t max_areas = 256;
/// A reference to an entity that no node has sent in this long is emptied.
constexpr double unfound_s = 3;

}  // namespace

float Survey::slack() const {
    // From one survey to the next, and then two crossings of the bus.
    const double delay_s = Leases::renewal_s + 5.0 / context_.world.settings.server.tick_rate;
    return 1 + 2 * context_.world.rules.top_speed * static_cast<float>(delay_s);
}

Survey::Tile& Survey::add(const Wants::Area& area) {
    const auto index_of = [&](float metres) {
        return static_cast<std::uint16_t>(static_cast<std::int32_t>(std::floor(metres / tile_m_)));
    };
    const bool is_whole = area.space != 0 && context_.world.open_spaces.contains(area.space);
    const std::uint64_t key =
        std::uint64_t{area.space} << 32 |
        (is_whole ? 0 : std::uint32_t{index_of(area.box.min.x)} << 16 | index_of(area.box.min.y));
    Slot at = keys_.find(key);
    if (at == no_slot) {
        at = keys_.insert(key);
        tiles_.resize(std::max(tiles_.size(), keys_.size()));
        tiles_[at].area = area;
        tiles_[at].slots.clear();
        tiles_[at].weight = 0;
    }
    Tile& tile = tiles_[at];
    tile.area.box = tile.area.box.joined(area.box);
    tile.area.reach = std::max(tile.area.reach, area.reach);
    return tile;
}

void Survey::take(const Wants& guests) {
    const world::ReadOnlyWorld& world = context_.world;
    const float least_tile_m = std::max(2 * *world.settings.cluster.reach_m, 16.0F);
    if (wants_.areas.size() > max_areas) {
        tile_m_ = std::min(2 * tile_m_, max_coordinate);
    } else if (wants_.areas.size() < max_areas / 8) {
        tile_m_ = std::max(tile_m_ / 2, least_tile_m);
    }
    keys_ = {};
    specials_.clear();
    load_.Clear();
    wants_ = guests;
    std::vector<Regions::Weight> weights;
    for (const Wants::Area& area : std::exchange(wants_.areas, {})) {
        if (is_valid(area.box.min) && is_valid(area.box.max) && area.reach >= 0) {
            add(area);
        }
    }
    add_entities(weights);
    add_seats(weights);
    pin_references();
    for (const Tile& tile : tiles()) {
        // What strays into another node's space is sent to that node unasked.
        if (context_.owns(space_key(tile.area.space))) {
            load_.set_in_spaces(load_.in_spaces() + static_cast<float>(tile.weight));
        } else {
            wants_.areas.push_back(tile.area);
        }
    }
    wants_.sort();
    find_quantiles(weights);
    load_.set_max_clients(world.settings.server.max_clients);
}

void Survey::add_entities(std::vector<Regions::Weight>& weights) {
    const world::ReadOnlyWorld& world = context_.world;
    const float reach = *world.settings.cluster.reach_m;
    // A sample places the load well enough.
    const std::size_t stride = world.entities.size() / (8 * quantiles) + 1;
    std::uint32_t own = 0;
    for (Slot slot = 0; slot < world.entities.size(); ++slot) {
        const world::Entity& entity = world.entities[slot];
        if (!entity.alive || entity.is_ghost) {
            load_.set_ghosts(load_.ghosts() + (entity.alive ? 1 : 0));
            continue;
        }
        const Vec2 at = entity.motion.position;
        Tile& tile = add({entity.space, {at, at}, reach});
        tile.slots.push_back(slot);
        tile.weight += entity_weight;
        if (++own % stride == 0 && !world.open_spaces.contains(entity.space)) {
            weights.push_back(
                {context_.regions.cell_at(at), entity_weight * static_cast<double>(stride)});
        }
        const EntityRules& rules = *world.interest.entity_rules(entity.id);
        if (rules.range || rules.parent || rules.always_for != Audience::nobody ||
            (entity.has_path && world.stances[slot].reach > 0) ||
            !world.tenures[slot].walls.empty()) {
            specials_.push_back(slot);
        }
        if (rules.parent) {
            pin(*rules.parent);
        }
        if (rules.always_for != Audience::nobody && rules.owner &&
            world.interest.observer_rules(*rules.owner) == nullptr) {
            wants_.absent_owners.push_back(*rules.owner);
        }
    }
    load_.set_entities(own);
}

void Survey::add_seats(std::vector<Regions::Weight>& weights) {
    const world::ReadOnlyWorld& world = context_.world;
    for (const auto& [client, seat] : world.seats) {
        bool is_weighed = false;
        for_viewpoints(world, seat, [&](const Wants::Area& area, float aspect) {
            Tile& tile = add(area);
            wants_.stretch = std::max(wants_.stretch, aspect);
            if (!std::exchange(is_weighed, true)) {
                tile.weight += 1;
                if (area.space == 0 || !world.open_spaces.contains(area.space)) {
                    weights.push_back({context_.regions.cell_at(area.box.min), 1});
                }
            }
        });
        // One with no viewpoint still needs its space's doors, and what is always seen there.
        if (!is_weighed) {
            add({seat.space, {world.bounds.min, world.bounds.min}});
        }
        wants_.groups.insert(wants_.groups.end(), seat.groups.begin(), seat.groups.end());
        for (const View& view : seat.views) {
            if (view.follows) {
                pin(*view.follows);
            }
        }
    }
    for (const auto& [node, peer] : context_.peers) {
        std::ranges::copy_if(
            peer.wants.absent_owners, std::back_inserter(wants_.owners),
            [&](ObserverId owner) { return world.interest.observer_rules(owner) != nullptr; });
    }
    load_.set_clients(static_cast<std::uint32_t>(world.seats.size()));
}

void Survey::pin(EntityId entity) {
    if (!context_.owns(entity_key(entity))) {
        wants_.pinned.push_back(entity);
    }
}

void Survey::pin_references() {
    std::map<EntityId, double> unfound;
    context_.tenancy.for_references([&](EntityId target) {
        pin(target);
        if (context_.world.find_alive(target) == no_slot) {
            unfound.emplace(target, unfound_.try_emplace(target, context_.now).first->second);
        }
    });
    unfound_ = std::move(unfound);
}

void Survey::drop_dangling_references() {
    std::erase_if(unfound_, [&](const auto& entry) {
        const bool is_gone = context_.has_waited(entry.second, unfound_s) &&
                             context_.world.find_alive(entry.first) == no_slot;
        if (is_gone) {
            context_.tenancy.drop_references(entry.first);
        }
        return is_gone;
    });
}

void Survey::find_quantiles(std::vector<Regions::Weight>& weights) {
    std::ranges::sort(weights, {}, &Regions::Weight::cell);
    double total = 0;
    for (const Regions::Weight& each : weights) {
        total += each.weight;
    }
    load_.set_in_regions(static_cast<float>(total));
    double so_far = 0;
    for (const auto [cell, weight] : weights) {
        so_far += weight;
        while (so_far * quantiles >= (load_.quantiles_size() + 0.5) * total &&
               load_.quantiles_size() < quantiles) {
            load_.add_quantiles(cell);
        }
    }
}

bool Survey::misses(const Wants::Area& area) const {
    return !context_.owns(space_key(area.space)) &&
           std::ranges::none_of(wants_.areas_in(area.space), [&](const Wants::Area& each) {
               return each.is_near(area.box.min, each.reach - area.reach + slack() / 2);
           });
}

bool Survey::misses(const world::Seat& seat) const {
    bool is_missed = std::ranges::any_of(seat.groups, [&](GroupId group) {
        return !std::ranges::binary_search(wants_.groups, group);
    });
    for_viewpoints(context_.world, seat,
                   [&](const Wants::Area& area, float) { is_missed = is_missed || misses(area); });
    return is_missed;
}

}  // namespace ambit::cluster
