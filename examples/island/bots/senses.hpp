#pragma once

#include "rules.hpp"

#include <ambit/client/client.hpp>

namespace island {

/// Something on the bot's screen.
struct Sighting {
    EntityId id = 0;
    Vec2 position;
    float distance = 0;
    bool is_in_reach = false;
};

inline double seconds_on(const Client& client) {
    return static_cast<double>(client.input_number()) / client.info().tick_rate;
}

/// The nearest other entity of this kind, leaving out chests and doors that are open.
std::optional<Sighting> nearest(const Client& client, std::string_view kind);

/// Whether the bot could walk straight to within `short_by` metres of a place.
bool is_way_clear(const Client& client, Vec2 place, float short_by = 0);

}  // namespace island
