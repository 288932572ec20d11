#include "server/core/welcome.hpp"

#include "proto/codec/schema_codec.hpp"

namespace ambit::core {

wire::ServerMessage welcome_for(const world::ReadOnlyWorld& world, const ClientInfo& client) {
    const Settings& settings = world.settings;
    wire::ServerMessage message;
    wire::Welcome& welcome = *message.mutable_welcome();
    welcome.set_client_id(client.id);
    welcome.set_observer(client.observer);
    welcome.set_tick_rate(settings.server.tick_rate);
    welcome.set_enter_radius(settings.interest.enter_radius);
    welcome.set_leave_radius(*settings.interest.leave_radius);
    welcome.set_max_visible(settings.interest.max_visible);
    welcome.set_line_of_sight(settings.interest.line_of_sight);
    welcome.set_team_vision(settings.interest.team_vision);
    for (const Vec2 corner : {world.bounds.min, world.bounds.max}) {
        welcome.add_bounds(corner.x);
        welcome.add_bounds(corner.y);
    }
    welcome.set_bytes_per_second(settings.replication.bytes_per_second);
    welcome.set_timeout_s(static_cast<float>(settings.net.timeout_s));
    welcome.set_grace_s(static_cast<float>(settings.net.grace_s));
    for (const Kind& kind : world.rules.kinds) {
        codec::write_kind(kind, *welcome.add_kinds());
    }
    for (const auto& [name, value] : world.rules.constants) {
        wire::Constant& constant = *welcome.add_constants();
        constant.set_name(name);
        constant.set_value(value);
    }
    return message;
}

wire::ServerMessage next_walls(const Walls& walls, std::span<const WallId>& ids) {
    // With one more wall of the largest size, this is still within a message's limit.
    constexpr std::size_t enough_points = 512;
    wire::ServerMessage message;
    for (std::size_t points = 0; !ids.empty() && points < enough_points; ids = ids.subspan(1)) {
        const Wall* wall = walls.find(ids.front());
        codec::write_wall(ids.front(), wall, *message.mutable_walls());
        points += wall != nullptr ? wall->points.size() : 1;
    }
    return message;
}

}  // namespace ambit::core
