#include "server/spatial/shapes.hpp"
#include "server/world/state.hpp"

#include <stdexcept>

// The parts of `World` that concern spaces, their maps and their walls.

namespace ambit {
namespace {

constexpr std::size_t max_map_name_bytes = 256;

SpaceId take_space_id(world::State& state) {
    if (state.next_space == UINT32_MAX) {
        throw std::invalid_argument("every space id has been used");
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

void drop_wall(world::State& state, WallId wall, SpaceId space) {
    state.news.walls.push_back({wall, space});
    require(state.walls.remove(wall));
}

void move_clients_out(world::State& state, SpaceId space) {
    for (auto next = state.residents.lower_bound({space, 0});
         next != state.residents.end() && next->first == space;) {
        state.refresh_observer(state.seat_of((next++)->second));
    }
}

}  // namespace

SpaceId World::open_space(std::shared_ptr<const Map> map) {
    if (map == nullptr || spatial::check(map->bounds) != Status::ok ||
        map->bounds.min == map->bounds.max || map->name.size() > max_map_name_bytes) {
        throw std::invalid_argument(
            "a space needs a map with valid bounds, and a name of at most 256 bytes");
    }
    const SpaceId space = take_space_id(state_);
    if (!state_.geometries.contains(map.get())) {
        state_.geometries.emplace(map.get(), add_geometry(state_, *map));
    }
    world::State::Geometry& geometry = state_.geometries.at(map.get());
    ++geometry.users;
    require(state_.walls.share(space, geometry.space));
    state_.needed_features.add(protocol::Feature::spaces);
    // A client holds the walls of several spaces at once, so each gets a run of ids of its own.
    state_.news.opened.push_back(
        {space, map, geometry.space, geometry.first_wall, state_.next_wall - geometry.first_wall});
    state_.next_wall += map->walls.size();
    state_.open_spaces[space].map = std::move(map);
    return space;
}

void World::close_space(SpaceId space) {
    if (!state_.open_spaces.contains(space)) {
        throw std::invalid_argument("space " + std::to_string(space) + " is not open");
    }
    for (const EntityId entity : state_.nearby.all_in(space)) {
        despawn(entity);
    }
    const world::OpenSpace closed = std::move(state_.open_spaces.extract(space).mapped());
    move_clients_out(state_, space);
    for (const WallId wall : closed.own_walls) {
        drop_wall(state_, wall, space);
    }
    require(state_.walls.unshare(space));
    state_.news.closed.push_back(space);
    world::State::Geometry& geometry = state_.geometries.at(closed.map.get());
    if (--geometry.users == 0) {
        for (std::size_t index = 0; index < closed.map->walls.size(); ++index) {
            drop_wall(state_, geometry.first_wall + index, geometry.space);
        }
        state_.geometries.erase(closed.map.get());
    }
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
    state_.check_space(wall.space);
    state_.check_wall(wall);
    require(state_.walls.add(state_.next_wall, wall));
    state_.news.walls.push_back({state_.next_wall, wall.space});
    if (const auto open = state_.open_spaces.find(wall.space); open != state_.open_spaces.end()) {
        open->second.own_walls.insert(state_.next_wall);
    }
    return state_.next_wall++;
}

void World::remove_wall(WallId wall) {
    const Wall* const found = state_.walls.find(wall);
    if (found == nullptr) {
        throw std::invalid_argument("there is no wall " + std::to_string(wall));
    }
    if (const auto open = state_.open_spaces.find(found->space); open != state_.open_spaces.end()) {
        open->second.own_walls.erase(wall);
    } else if (state_.is_closed(found->space)) {
        throw std::invalid_argument(
            "wall " + std::to_string(wall) +
            " is shared by every space with its map; add a wall that can go with add_wall");
    }
    drop_wall(state_, wall, found->space);
}

const Walls& World::walls() const {
    return state_.walls;
}

Surroundings World::surroundings(SpaceId space) const {
    return state_.read_only.surroundings(space);
}

}  // namespace ambit
