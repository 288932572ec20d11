#pragma once

#include "tests/support/stage.hpp"

// One client's scripted visit to a server, whose payloads fixtures/exchange-1.txt holds.

namespace ambit::test::visit {

inline constexpr ClientId client_id = 7;
inline constexpr Tick ticks = 75;
inline const std::string long_message(1000, 'm');

/// The server's side of the visit. Entities 1 to 3 exist before the client does.
inline void act_as_server(World& world) {
    const Tick tick = world.tick();
    if (tick == 1) {
        world.add_wall(Wall::box({{240, 240}, {241, 260}}));
        for (const float y : {255.0F, 260.0F, 265.0F}) {
            world.set(world.spawn({"thing", {260, y}}), "label", "caf\xC3\xA9");
        }
    } else if (tick < 50) {
        const float angle = static_cast<float>(tick) / 10;
        world.move(1, {Vec2{260, 255} + direction_of(angle) * 2, angle});
    } else if (tick == 50) {
        world.move(1, {{260.5F, 253}});
        world.set(1, "charge", -2.75);
        world.despawn(2);
        world.teleport(3, {0, 0});
        world.send(To::Everyone{}, 8, long_message);
        world.send(To::Viewers{1}, 9, "ping", Delivery::unreliable);
    } else if (tick == ticks - 2) {
        world.kick(client_id, "closing time");
    }
}

/// The client's side: it walks 4 m, and sends a message on the way.
inline void act_as_client(const Actor& actor, Tick tick) {
    actor.puppet.controls.move = {0, tick >= 30 && tick < 50 ? 1.0F : 0.0F};
    if (tick == 40 && !actor.client().send(3, long_message)) {
        throw std::runtime_error("the client is not in play");
    }
}

}  // namespace ambit::test::visit
