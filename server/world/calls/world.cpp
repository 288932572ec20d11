#include "proto/netcode/crypto.hpp"
#include "proto/protocol.hpp"
#include "server/spatial/history/shapes3.hpp"
#include "server/world/state.hpp"

#include <stdexcept>

// The parts of `World` that concern no one entity or client: time, chance and events.

namespace ambit {
namespace {

constexpr std::size_t max_posted = 65536;

world::GameEvent event_of(std::uint32_t type, std::string_view data, Delivery delivery) {
    if (data.size() > protocol::max_event_bytes) {
        throw std::invalid_argument("an event of " + std::to_string(data.size()) +
                                    " bytes is over the limit of 65,536");
    }
    return {type, std::string(data),
            delivery == Delivery::reliable || data.size() > world::GameEvent::max_unreliable_bytes};
}

std::string in_hex(std::string_view bytes) {
    return netcode::to_hex({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
}

/// Puts the event in the tick's news.
void issue(world::State& state, const To::Any& to, ObserverId observer, world::GameEvent event) {
    const std::vector<RecordedEvent>& recorded = state.rules.recorded_events;
    const auto type = std::ranges::find(recorded, event.type, &RecordedEvent::type);
    if (type != recorded.end() && !event.rejected && state.settings.recording.enabled) {
        state.news.described_events.push_back(
            {&*type, type->describe ? type->describe(event.data) : in_hex(event.data), event.about,
             observer});
    }
    state.news.events.push_back(
        {to, observer, std::make_shared<const world::GameEvent>(std::move(event))});
}

void answer(world::State& state, const RequestId& request, world::GameEvent event) {
    if (request.number != 0) {
        event.request = request.number;
        state.post(
            {{Traveller::Type::client, request.client}, std::move(event), request.connection});
    }
}

}  // namespace

void world::State::post(Letter letter, std::size_t limit) {
    const bool is_for_client = letter.to.type == Traveller::Type::client;
    if (const Seat* const seat = is_for_client ? read_only.find_seat(letter.to.id) : nullptr) {
        if (letter.event.request == 0 || letter.connection == seat->connection) {
            issue(*this, To::Client{letter.to.id}, seat->info.observer, std::move(letter.event));
        }
    } else if (!is_for_client || node != 0) {
        if (letters.size() >= limit) {
            throw std::invalid_argument("65,536 messages are already waiting to be delivered");
        }
        letters.push_back(std::move(letter));
    }
}

void World::tell(EntityId entity, std::uint32_t type, std::string_view data) {
    state_.post({{Traveller::Type::entity, entity}, event_of(type, data, Delivery::reliable)});
}

Tick World::tick() const {
    return state_.tick();
}

float World::tick_seconds() const {
    return 1 / static_cast<float>(state_.settings.server.tick_rate);
}

Tick World::ticks_in(double seconds) const {
    if (std::isnan(seconds)) {
        throw std::invalid_argument("ticks_in was given seconds that are not a number");
    }
    // The allowance keeps 0.1 s at 30 Hz from counting as a little over three ticks.
    const double ticks = std::ceil(seconds * state_.settings.server.tick_rate - 1e-4);
    return static_cast<Tick>(std::clamp(ticks, 0.0, 0x1p62));
}

const Settings& World::settings() const {
    return state_.settings;
}

const Box& World::bounds() const {
    return state_.map->bounds;
}

float World::random(float low, float high) {
    return low + (high - low) * static_cast<float>(state_.random() >> 40) * 0x1p-24F;
}

bool World::post(std::function<void(World&)> work) {
    if (!work) {
        throw std::invalid_argument("post needs a function to call");
    }
    const std::scoped_lock lock(state_.posted_mutex);
    if (state_.posted.size() == max_posted) {
        return false;
    }
    state_.posted.push_back(std::move(work));
    return true;
}

void World::send(const To::Any& to, std::uint32_t type, std::string_view data, Delivery delivery) {
    world::GameEvent event = event_of(type, data, delivery);
    ObserverId observer = 0;
    if (const auto* viewers = std::get_if<To::Viewers>(&to)) {
        const Slot slot = state_.slot_of(viewers->entity);
        event.about = viewers->entity;
        if (event.reliable) {
            state_.keep_until_seen(slot);
        }
    } else if (const auto* client = std::get_if<To::Client>(&to)) {
        if (state_.node != 0 && find_client(client->id) == nullptr) {
            state_.post({{Traveller::Type::client, client->id}, std::move(event)});
            return;
        }
        observer = state_.seat_of(client->id).info.observer;
    } else if (const auto* place = std::get_if<To::Place>(&to)) {
        // With no radius, a place that is merely out of range is one that nobody sees.
        const Sphere area{{place->position, place->z}, place->radius.value_or(0)};
        if (place->radius || std::isnan(area.centre.x) || std::isnan(area.centre.y) ||
            std::isnan(area.centre.z)) {
            require(spatial::check(area));
        }
    }
    issue(state_, to, observer, std::move(event));
}

void World::reply(const RequestId& request, std::uint32_t type, std::string_view data) {
    answer(state_, request, event_of(type, data, Delivery::reliable));
}

void World::reject(const RequestId& request, std::string_view text) {
    world::GameEvent event = event_of(0, text, Delivery::reliable);
    event.rejected = true;
    answer(state_, request, std::move(event));
}

const Interest& World::interest() const {
    return state_.interest;
}

const History3& World::history3() const {
    return state_.history3;
}

const History& World::history() const {
    return state_.history;
}

}  // namespace ambit
