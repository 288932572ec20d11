// What a node reads from the bus. Two real nodes play the fair, and the second then hands
// everything over or dies. The input changes what that one sends and stores.

#include "proto/cluster.pb.h"
#include "tests/cluster/fair.hpp"
#include "tests/fuzz/mutate.hpp"
#include "tests/fuzz/script.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/cluster_rig.hpp"

namespace ambit::fuzz {
namespace bus_script {

enum class Action : std::uint8_t {
    /// A byte that counts the frames, and what to send in place of that one.
    frame,
    /// What to send in place of each status, or of each checkpoint.
    status,
    checkpoint,
    /// Any bytes, as a message.
    message,
    /// A seed, by which every frame, status and checkpoint is changed a little.
    scramble,
    count
};
using Script = std::vector<Step<Action>>;

std::size_t flip_a_bit(std::uint8_t* data, std::size_t size, std::size_t /*max_size*/) {
    if (size != 0) {
        data[data[0] % size] ^= static_cast<std::uint8_t>(1U << (data[size - 1] % 8));
    }
    return size;
}

class Tamperer {
public:
    explicit Tamperer(const Script& script) : script_(script) {}

    void change_packet(std::string& message) {
        mesh::Packet packet;
        expect(packet.ParseFromString(message), "a node sends packets");
        for (mesh::Packet::Piece& piece : *packet.mutable_pieces()) {
            change(Action::frame, *piece.mutable_data(), static_cast<char>(piece.number()));
        }
        if (packet.has_status()) {
            std::string status = packet.status().SerializeAsString();
            change(Action::status, status);
            std::ignore = packet.mutable_status()->ParseFromString(status);
        }
        message = packet.SerializeAsString();
    }

    void change_checkpoint(std::string& value) {
        mesh::CheckpointPart part;
        expect(part.ParseFromString(value), "a node stores parts");
        change(Action::checkpoint, *part.mutable_data());
        value = part.SerializeAsString();
    }

    /// What was really sent.
    Script seen;
    bool has_replaced = false;

private:
    void change(Action what, std::string& bytes, std::optional<char> number = {}) {
        seen.push_back({what, number ? *number + bytes : bytes});
        for (const Step<Action>& step : script_) {
            if (step.action == what && (!number || step.number<char>() == number)) {
                bytes = step.after(number ? 1 : 0).substr(0, cluster::Bus::max_bytes / 4);
                has_replaced = true;
            } else if (step.action == Action::scramble) {
                bytes = mutate(bytes, step.number<unsigned>() + changes_++, flip_a_bit);
                bytes.resize(std::min(bytes.size(), cluster::Bus::max_bytes / 4));
                has_replaced = true;
            }
        }
    }

    const Script& script_;
    unsigned changes_ = 0;
};

bool play(const Script& script, Script* seen = nullptr) {
    test::Audit audit;
    audit.forgives_errors = true;
    Tamperer tamperer(script);
    test::ClusterRig rig({.make_game = [&] { return std::make_unique<test::Fair>(audit); },
                          .settings = {"server.tick_rate=10"},
                          .frames_per_tick = 1});
    rig.add_nodes(2);
    test::ClusterRig::Node& sender = rig.nodes[1];
    for (std::uint64_t player = 0; player < 4; ++player) {
        rig.add_bot(std::make_unique<test::Fairgoer>(audit, player), sender);
    }
    rig.run(15);
    sender.port.intercepts = [&](std::string& message) { tamperer.change_packet(message); };
    sender.port.intercepts_bulk = [&](std::string& value) { tamperer.change_checkpoint(value); };
    for (const Step<Action>& step : script) {
        if (step.action == Action::message) {
            rig.nodes[0].port.inject(step.data);
        }
    }
    rig.run(15);
    const bool dies = std::ranges::any_of(script, [](const Step<Action>& step) {
        return step.action == Action::checkpoint ||
               (step.action == Action::scramble && step.number<unsigned>() % 4 == 0);
    });
    dies ? sender.kill() : sender.core->begin_stop();
    rig.run(dies ? 45 : 25);
    expect(rig.nodes[0].is_up(), "the node goes on: " + rig.nodes[0].failure);
    if (seen != nullptr) {
        *seen = std::move(tamperer.seen);
    }
    return tamperer.has_replaced;
}

bool run(std::string_view input) {
    return play(read_script<Action>(input));
}

std::vector<std::string> seeds() {
    Script seen;
    play({}, &seen);
    std::vector<std::string> scripts;
    // The longest of each sort have the most in them.
    std::ranges::sort(seen, std::greater(),
                      [](const Step<Action>& step) { return step.data.size(); });
    std::array<int, 3> left{4, 1, 1};
    for (const Step<Action>& step : seen) {
        if (left[static_cast<std::size_t>(step.action)]-- > 0) {
            scripts.push_back(write_script(Script{step}));
        }
    }
    for (const char seed : {'0', '1', '2'}) {
        scripts.push_back(write_script(Script{{Action::scramble, {seed}}}));
    }
    return scripts;
}

}  // namespace bus_script

const Target bus_target{"bus", bus_script::run, bus_script::seeds};

}  // namespace ambit::fuzz
