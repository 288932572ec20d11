#include "client_sim/bots/tampering.hpp"

#include "client_sim/client/state.hpp"
#include "proto/protocol.hpp"

namespace ambit::sim {

void rig_cheat(Client& client, Cheat cheat) {
    auto& tamper = client::State::of(client).tamper_outgoing;
    if (cheat == Cheat::backdate) {
        tamper =
            [lag = static_cast<std::int32_t>(protocol::view_lag_steps / 2 *
                                             client.info().tick_rate)](wire::ClientPacket& packet) {
                for (wire::Input& input : *packet.mutable_inputs()) {
                    input.set_view_lag(input.view_lag() + lag);
                }
            };
    } else if (cheat == Cheat::fast_clock) {
        // Each packet has the latest input over and over, numbered at twice the server's pace. It
        // starts again now and then, so as to try both a little too early and far too early.
        tamper = [&client, packets = Tick{0}](wire::ClientPacket& packet) mutable {
            const std::span pending = client::State::of(client).session->prediction.pending();
            if (!pending.empty()) {
                packet.clear_inputs();
                packet.set_first_input(client.newest_tick() + packets++ % 40);
                for (std::size_t count = 0; count < protocol::max_inputs_per_packet; ++count) {
                    packet.add_inputs()->mutable_data()->assign(pending.back().input.bytes());
                }
            }
        };
    }
}

void plant_ghost(Client& client, EntityId entity) {
    client::State::of(client).tamper_incoming = [entity](wire::ServerPacket& packet) {
        wire::Entity& ghost = *packet.add_enters();
        ghost.set_handle(50'000);
        ghost.set_entity(entity);
    };
}

void plant_omission(Client& client) {
    client::State::of(client).tamper_incoming = [&client](wire::ServerPacket& packet) {
        for (wire::Entity& enter : *packet.mutable_enters()) {
            if (enter.entity() != client.info().observer) {
                enter.set_entity(enter.entity() | EntityId{1} << 52);
            }
        }
    };
}

}  // namespace ambit::sim
