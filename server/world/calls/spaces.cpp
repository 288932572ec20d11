#include "server/spatial/shapes.hpp"
#include "server/world/state.hpp"

#include <stdexcept>

// The parts of `World` that concern spaces, their maps and their walls.

namespace ambit {
namespace {

constexpr std::size_t max_map_name_bytes = 256;

SpaceId take_space_id(world::State& state) {
    // In a cluster, an earlier node may have had the same ids, and left some of its spaces open.
    while (state.next_space != state.end_of_spaces &&
           state.open_spaces.contains(state.next_space)) {
        ++state.next_space;
    }
    if (state.next_space == state.end_of_spaces) {
        throw std::invalid_argument("this server has used all its space ids; restart it");
    }
    return state.next_space++;
}

/// Adds all of a map's walls or, if one is not valid, none.
world::State::Geometry add_geometry(world::State& state, const Map& map) {
    for (const Wall& wall : map.walls) {
        state.check_wall(wall);
    }
    const world::State::Geometry geometry{take_space_id(state), state.next_wall};
    WallId next = geometry.first_wall;
    for (Wall wall : map.walls) {
        wall.space = geometry.space;
        if (const Status status = state.walls.add(next, wall); status != Status::ok) {
            const WallId index = next - geometry.first_wall;
            while (next != geometry.first_wall) {
                require(state.walls.remove(--next));
            }
            throw std::invalid_argument("wall " + std::to_string(index) + " of the map \"" +
                                        map.name + "\": " + std::string(describe(status)));
        }
        ++next;
    }
    while (state.next_wall != next) {
        state.news.walls.push_back({state.next_wall++, geometry.space});
    }
    return geometry;
}

void check_map(const std::shared_ptr<const Map>& map) {
    if (map == nullptr || spatial::check(map->bounds) != Status::ok ||
        map->bounds.min == map->bounds.max || map->name.size() > max_map_name_bytes) {
        throw std::invalid_argument(
            "a space needs a map with valid bounds, and a name of at most 256 bytes");
    }
}

void move_clients_out(world::State& state, SpaceId space) {
    for (auto next = state.residents.lower_bound({space, 0});
         next != state.residents.end() && next->first == space;) {
        state.refresh_observer(state.seat_of((next++)->second));
    }
}

}  // namespace

void world::State::open_space(SpaceId space, OpenSpace open) {
    Geometry& geometry = geometries.at(open.map.get());
    require(walls.share(space, geometry.space));
    ++geometry.users;
    needed_features.add(protocol::Feature::spaces);
    news.opened.push_back({space, open.map, geometry.space, geometry.first_wall,
                           open.first_wall - geometry.first_wall});
    open_spaces[space] = std::move(open);
}

void world::State::close_space(SpaceId space) {
    for (const EntityId entity : nearby.all_in(space)) {
        despawn(slot_of(entity));
    }
    for (const std::set<WallId>& own = open_spaces.at(space).own_walls; !own.empty();) {
        remove_wall(*own.begin());
    }
    const OpenSpace closed = std::move(open_spaces.extract(space).mapped());
    move_clients_out(*this, space);
    require(walls.unshare(space));
    news.closed.push_back(space);
    Geometry& geometry = geometries.at(closed.map.get());
    if (--geometry.users == 0) {
        for (std::size_t index = 0; index < closed.map->walls.size(); ++index) {
            remove_wall(geometry.first_wall + index);
        }
        geometries.erase(closed.map.get());
    }
}

void world::State::add_wall(WallId id, const Wall& wall, Slot keeper) {
    check_space(wall.space);
    check_wall(wall);
    require(walls.add(id, wall));
    news.walls.push_back({id, wall.space});
    if (const auto open = open_spaces.find(wall.space); open != open_spaces.end()) {
        open->second.own_walls.insert(id);
    }
    if (keeper != no_slot) {
        keepers[id] = entities[keeper].id;
        tenures[keeper].walls.push_back(id);
    }
}

void world::State::remove_wall(WallId id) {
    const SpaceId space = walls.find(id)->space;
    if (const auto open = open_spaces.find(space); open != open_spaces.end()) {
        open->second.own_walls.erase(id);
    }
    if (const auto kept_by = keepers.extract(id)) {
        const Slot keeper = slots.find(kept_by.mapped());
        std::erase(tenures[keeper].walls, id);
        note_edit(keeper);
    }
    news.walls.push_back({id, space});
    require(walls.remove(id));
}

SpaceId World::open_space(std::shared_ptr<const Map> map) {
    check_map(map);
    state_.check_has_joined();
    if (state_.node != 0 && std::ranges::count(state_.shared_maps, map) == 0) {
        throw std::invalid_argument("in a cluster, the map \"" + map->name +
                                    "\" must first be given to share_map, in on_start");
    }
    const SpaceId space = take_space_id(state_);
    if (!state_.geometries.contains(map.get())) {
        state_.geometries.emplace(map.get(), add_geometry(state_, *map));
    }
    // A client holds the walls of several spaces at once, so each gets a run of ids of its own.
    const WallId first_wall = state_.take_ids(state_.next_wall, map->walls.size());
    state_.open_space(space, {.map = std::move(map), .first_wall = first_wall});
    return space;
}

void World::share_map(std::shared_ptr<const Map> map) {
    check_map(map);
    if (state_.node != 0) {
        throw std::invalid_argument("share_map may be called only in on_start");
    }
    if (state_.is_clustered() && !state_.geometries.contains(map.get())) {
        state_.geometries.emplace(map.get(), add_geometry(state_, *map)).first->second.users = 1;
        state_.shared_maps.push_back(std::move(map));
    }
}

bool World::is_open(SpaceId space) const {
    return state_.open_spaces.contains(space);
}

bool World::owns_space(SpaceId space) const {
    return is_open(space) && state_.open_spaces.at(space).deed.node == 0;
}

void World::close_space(SpaceId space) {
    if (!owns_space(space)) {
        throw std::invalid_argument(
            "space " + std::to_string(space) +
            (is_open(space) ? " is another node's; check owns_space" : " is not open"));
    }
    state_.close_space(space);
}

const std::shared_ptr<const Map>& World::map(SpaceId space) const {
    state_.check_space(space);
    return state_.read_only.map_of(space);
}

Vec2 World::spawn_place(float radius, SpaceId space) {
    require(spatial::check(Circle{{}, radius}));
    const Box& area = map(space)->bounds;
    const std::vector<Vec2>& spawns = map(space)->spawns;
    for (int attempt = 0; attempt < 100'000; ++attempt) {
        // Spawn points that are all walled in leave the rest of the map to choose from.
        const bool by_point = !spawns.empty() && attempt < 1000;
        const Vec2 place =
            by_point ? spawns[state_.random() % spawns.size()]
                     : Vec2{random(area.min.x, area.max.x), random(area.min.y, area.max.y)};
        // One in the cell next to a wall only touches it.
        if (!state_.walls.overlaps({place, by_point ? 0.999F * radius : radius}, space)) {
            return place;
        }
    }
    throw std::invalid_argument(
        "walls cover the whole map, so nothing can spawn; check world.wall_layers");
}

WallId World::add_wall(const Wall& wall) {
    if (state_.node != 0) {
        throw std::invalid_argument(
            "in a cluster, a wall that is added after on_start needs an entity as its keeper");
    }
    state_.add_wall(state_.next_wall, wall, no_slot);
    return state_.next_wall++;
}

WallId World::add_wall(const Wall& wall, EntityId keeper) {
    const Slot slot = state_.slot_to_edit(keeper);
    if (state_.entities[slot].space != wall.space) {
        throw std::invalid_argument("a wall must be in its keeper's space");
    }
    const WallId id = state_.take_ids(state_.next_wall);
    state_.add_wall(id, wall, slot);
    return id;
}

void World::remove_wall(WallId wall) {
    const Wall* const found = state_.walls.find(wall);
    if (found == nullptr) {
        throw std::invalid_argument("there is no wall " + std::to_string(wall));
    }
    if (state_.is_closed(found->space)) {
        throw std::invalid_argument(
            "wall " + std::to_string(wall) +
            " is shared by every space with its map; add a wall that can go with add_wall");
    }
    if (const auto keeper = state_.keepers.find(wall); keeper != state_.keepers.end()) {
        static_cast<void>(state_.slot_to_move(keeper->second));
    } else if (state_.node != 0) {
        throw std::invalid_argument("in a cluster, only a wall that has a keeper can be removed");
    }
    state_.remove_wall(wall);
}

const Walls& World::walls() const {
    return state_.walls;
}

Surroundings World::surroundings(SpaceId space) const {
    return state_.read_only.surroundings(space);
}

}  // namespace ambit
