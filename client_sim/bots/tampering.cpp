#include "client_sim/bots/tampering.hpp"

#include "client_sim/bots/arena_bot.hpp"
#include "proto/messages.pb.h"
#include "proto/protocol.hpp"

namespace ambit::sim {

void rig_cheat(Bot& bot) {
    const auto* player = dynamic_cast<const ArenaBot*>(&bot.player());
    const Cheat cheat = player != nullptr ? player->cheat() : Cheat::none;
    const Client& client = bot.client();
    if (cheat == Cheat::backdate) {
        bot.wiretap().on_outgoing = [&client](wire::ClientPacket& packet) {
            const auto half_a_second =
                static_cast<std::int32_t>(protocol::view_lag_steps / 2 * client.info().tick_rate);
            for (wire::Input& input : *packet.mutable_inputs()) {
                input.set_view_lag(input.view_lag() + half_a_second);
            }
        };
    } else if (cheat == Cheat::fast_clock) {
        // Each packet has the latest input over and over, numbered at twice the server's pace. It
        // starts again now and then, so as to try both a little too early and far too early. The
        // client stops sending inputs that seem acknowledged, so the latest comes from the player.
        bot.wiretap().on_outgoing = [&client, player,
                                     packets = Tick{0}](wire::ClientPacket& packet) mutable {
            if (const std::optional<Blob>& latest = player->latest_input()) {
                packet.clear_inputs();
                packet.set_first_input(client.newest_tick() + packets++ % 40);
                for (std::size_t count = 0; count < protocol::max_inputs_per_packet; ++count) {
                    packet.add_inputs()->mutable_data()->assign(latest->bytes());
                }
            }
        };
    }
}

void plant_ghost(Bot& bot, EntityId entity) {
    bot.wiretap().on_incoming = [entity](wire::ServerPacket& packet) {
        wire::Entity& ghost = *packet.add_enters();
        ghost.set_handle(50'000);
        ghost.set_entity(entity);
    };
}

void plant_omission(Bot& bot) {
    bot.wiretap().on_incoming = [&client = bot.client()](wire::ServerPacket& packet) {
        for (wire::Entity& enter : *packet.mutable_enters()) {
            if (enter.entity() != client.info().observer) {
                enter.set_entity(enter.entity() ^ EntityId{1} << 34);
                // This makes room for the longer id in a packet that was full.
                enter.mutable_keyframe()->clear_x();
                enter.mutable_keyframe()->clear_y();
            }
        }
    };
}

}  // namespace ambit::sim
