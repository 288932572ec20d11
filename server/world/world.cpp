#include "proto/protocol.hpp"
#include "server/world/state.hpp"

#include <stdexcept>

// The parts of `World` that concern no one entity or client: time, chance, walls and events.

namespace ambit {
namespace {

constexpr std::size_t max_posted = 65536;
constexpr std::size_t max_unreliable_bytes = 900;

}  // namespace

Tick World::tick() const {
    return state_.tick();
}

float World::tick_seconds() const {
    return 1 / static_cast<float>(state_.settings.server.tick_rate);
}

Tick World::ticks_in(double seconds) const {
    // The allowance keeps 0.1 s at 30 Hz from counting as a little over three ticks.
    return static_cast<Tick>(
        std::max(0.0, std::ceil(seconds * state_.settings.server.tick_rate - 1e-4)));
}

const Settings& World::settings() const {
    return state_.settings;
}

const Box& World::bounds() const {
    return state_.bounds;
}

float World::random(float low, float high) {
    return low + (high - low) * static_cast<float>(state_.random() >> 40) * 0x1p-24F;
}

Vec2 World::spawn_place(float radius, SpaceId space) {
    const Box& area = state_.bounds;
    for (int attempt = 0; attempt < 100'000; ++attempt) {
        // Spawn points that are all walled in leave the rest of the map to choose from.
        const bool by_point = !state_.spawns.empty() && attempt < 1000;
        const Vec2 place =
            by_point ? state_.spawns[state_.random() % state_.spawns.size()]
                     : Vec2{random(area.min.x, area.max.x), random(area.min.y, area.max.y)};
        // One in the cell next to a wall only touches it.
        if (!state_.walls.overlaps({place, by_point ? 0.999F * radius : radius}, space)) {
            return place;
        }
    }
    throw std::invalid_argument(
        "walls cover the whole map, so nothing can spawn; check world.wall_layers");
}

bool World::post(std::function<void(World&)> work) {
    const std::scoped_lock lock(state_.posted_mutex);
    if (state_.posted.size() == max_posted) {
        return false;
    }
    state_.posted.push_back(std::move(work));
    return true;
}

void World::send(const To::Any& to, std::uint32_t type, std::string_view data, Delivery delivery) {
    if (data.size() > protocol::max_event_bytes) {
        throw std::invalid_argument("an event of " + std::to_string(data.size()) +
                                    " bytes is over the limit of 65,536");
    }
    world::GameEvent event{type, std::string(data),
                           delivery == Delivery::reliable || data.size() > max_unreliable_bytes};
    ObserverId observer = 0;
    if (const auto* viewers = std::get_if<To::Viewers>(&to)) {
        const Slot slot = state_.slot_of(viewers->entity);
        event.about = viewers->entity;
        if (event.reliable) {
            state_.keep_until_seen(slot);
        }
    } else if (const auto* client = std::get_if<To::Client>(&to)) {
        observer = state_.seat_of(client->id).info.observer;
    }
    state_.news.events.push_back(
        {to, observer, std::make_shared<const world::GameEvent>(std::move(event))});
}

WallId World::add_wall(const Wall& wall) {
    require(state_.walls.add(state_.next_wall, wall));
    state_.news.walls.push_back({state_.next_wall, wall.space});
    return state_.next_wall++;
}

void World::remove_wall(WallId wall) {
    const Wall* const found = state_.walls.find(wall);
    if (found == nullptr) {
        throw std::invalid_argument("there is no wall " + std::to_string(wall));
    }
    state_.news.walls.push_back({wall, found->space});
    require(state_.walls.remove(wall));
}

const Walls& World::walls() const {
    return state_.walls;
}

Surroundings World::surroundings(SpaceId space) const {
    return {state_.walls, state_.rules.constants, state_.bounds, space, tick_seconds()};
}

const Interest& World::interest() const {
    return state_.interest;
}

const History& World::history() const {
    return state_.history;
}

}  // namespace ambit
