// Prints every payload of the scripted visit, as a fixture for a new version of the protocol. A
// line has the direction, the server's tick, the packet's sequence and the payload in base64.

#include "server/base/exit_status.hpp"
#include "tests/client/visit.hpp"

#include <iostream>

int main() {
    using namespace ambit;
    return exit_status_of([] {
        test::Stage<> stage;
        const test::Actor actor = stage.invite(test::visit::client_id);
        const auto print = [&](const char* direction, const auto& packet) {
            const std::string bytes = packet.SerializeAsString();
            std::cout << direction << ' ' << stage.world().tick() << ' '
                      << actor.wiretap().sequence() << ' '
                      << netcode::to_base64(std::vector<std::uint8_t>(bytes.begin(), bytes.end()))
                      << '\n';
        };
        actor.wiretap().on_incoming = [&](const auto& packet) { print("down", packet); };
        actor.wiretap().on_outgoing = [&](const auto& packet) { print("up", packet); };
        while (stage.world().tick() < test::visit::ticks) {
            test::visit::act_as_client(actor, stage.world().tick());
            test::visit::act_as_server(stage.world());
            stage.run(1);
        }
        return std::cout.flush() ? 0 : 1;
    });
}
