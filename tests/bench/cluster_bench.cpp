#include "client_sim/bots/arena_bot.hpp"
#include "server/arena/arena_game.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/cluster_rig.hpp"

#include <fmt/format.h>

// The standard load on many nodes, on the virtual clock, beside lone servers that each have one
// node's share of it. Only the cores are timed: there are no sockets, and no broker.

namespace ambit::bench {
namespace {

using test::ClusterRig;

/// The world is cut into this many squares a side, which are given newcomers in turn.
constexpr std::size_t squares = 16;

Box square_of(std::size_t client, const Box& world) {
    const std::size_t row = client / squares % squares;
    const Vec2 side = (world.max - world.min) * (1.0F / squares);
    const Vec2 corner = world.min + Vec2{side.x * static_cast<float>(client % squares),
                                         side.y * static_cast<float>(row)};
    return {corner, corner + side};
}

/// The stock game spawns a player anywhere. If all joined at once in that way, each node would
/// begin with ghosts of the whole world, and one process could not hold them.
class EvenArena final : public arena::ArenaGame {
    void on_ready(World& world, const ClientInfo& client) override {
        ArenaGame::on_ready(world, client);
        const auto [low, high] = square_of(client.id - 1, world.bounds());
        world.teleport(*world.entity_of(client.id),
                       {world.random(low.x, high.x), world.random(low.y, high.y)});
    }
};

/// The node that has each square, as found by leaving something there.
std::vector<ClusterRig::Node*> owners_of_squares(ClusterRig& rig) {
    World& first = rig.nodes[0].world();
    std::vector<EntityId> markers;
    for (std::size_t square = 0; square < squares * squares; ++square) {
        const auto [low, high] = square_of(square, first.bounds());
        markers.push_back(first.spawn({"player", (low + high) * 0.5F}));
    }
    rig.run_seconds(2);
    std::vector<ClusterRig::Node*> owners;
    for (const EntityId marker : markers) {
        owners.emplace_back(rig.owner_of(marker))->world().despawn(marker);
    }
    rig.run_seconds(2);
    return owners;
}

struct Totals {
    double members = 0;
    double sent = 0;
    double received = 0;
    double stored = 0;
    double handoffs = 0;
    double ghosts = 0;
};

Totals totals_of(const ClusterRig& rig) {
    Totals totals;
    for (const ClusterRig::Node& node : rig.nodes) {
        const cluster::Figures figures = node.core->cluster_figures().value_or(cluster::Figures());
        totals.members += static_cast<double>(node.core->counters()[core::Counter::set_members]);
        totals.sent += static_cast<double>(figures.bytes_sent);
        totals.received += static_cast<double>(figures.bytes_received);
        totals.stored += static_cast<double>(figures.checkpoint_bytes);
        totals.handoffs += static_cast<double>(figures.clients_in);
        totals.ghosts += figures.ghosts;
    }
    return totals;
}

/// `servers` run alone or as one cluster, each with `each` clients.
Row measure_servers(const std::string& name, std::size_t servers, std::size_t each, bool is_lone) {
    fmt::print(stderr, "{}...\n", name);
    const std::size_t clients = servers * each;
    const double area = 78.5 * static_cast<double>(is_lone ? each : clients);
    const sim::BotGroup wanderers;
    sim::GroupTally tally;
    sim::HitTally hits;
    ClusterRig rig({.make_game = [] { return std::make_unique<EvenArena>(); },
                    .settings = {fmt::format("world.size={}", std::sqrt(area))},
                    .frames_per_tick = 1,
                    .is_lone = is_lone});
    rig.add_nodes(servers);
    const std::vector<ClusterRig::Node*> owners = is_lone ? rig.up() : owners_of_squares(rig);
    for (std::size_t client = 0; client < clients; ++client) {
        const std::size_t home = is_lone ? client / each : client % owners.size();
        rig.add_bot(std::make_unique<sim::ArenaBot>(wanderers, tally, hits, client), *owners[home],
                    client + 1);
    }
    rig.settle();
    rig.run_seconds(2);

    // One server alone is quick to run, and a short run of it is noisy.
    const double seconds = servers == 1 ? 30 : 2;
    const auto ticks = static_cast<Tick>(30 * seconds);
    double ms = 0;
    rig.around_tick = [&](ClusterRig::Node&, const std::function<void()>& tick) {
        ms += time_ms(tick);
    };
    const Totals before = totals_of(rig);
    rig.run(ticks);
    const Totals after = totals_of(rig);
    const auto is_playing = [](const ClusterRig::Member& member) {
        return member.client().phase() == Client::Phase::playing;
    };
    if (!std::ranges::all_of(rig.members, is_playing)) {
        throw std::runtime_error("a client was dropped");
    }
    const auto client_ticks = static_cast<double>(clients * ticks);
    const auto rate_of = [&](double Totals::* total) {
        return (after.*total - before.*total) / seconds / static_cast<double>(servers);
    };
    std::string note = fmt::format("{:.2f} us a client, sets of {:.0f}", 1000 * ms / client_ticks,
                                   (after.members - before.members) / client_ticks);
    if (!is_lone) {
        note += fmt::format(
            "; each node has {:.0f} ghosts, and in a second takes {:.0f} clients, sends "
            "{:.0f} KB, receives {:.0f} KB and stores {:.0f} KB",
            after.ghosts / static_cast<double>(servers), rate_of(&Totals::handoffs),
            rate_of(&Totals::sent) / 1000, rate_of(&Totals::received) / 1000,
            rate_of(&Totals::stored) / 1000);
    }
    return {"a node's tick", name, ms / static_cast<double>(ticks * servers), 0, note};
}

}  // namespace

Rows run_cluster(const Options& options) {
    const std::size_t each = (options.players + options.nodes - 1) / options.nodes;
    Rows rows{measure_servers("one alone", 1, each, true)};
    // This shows what it costs to share one core's caches. With more nodes it takes too long.
    if (options.nodes <= 16) {
        rows.push_back(
            measure_servers(fmt::format("{} alone", options.nodes), options.nodes, each, true));
    }
    rows.push_back(
        measure_servers(fmt::format("{} in a cluster", options.nodes), options.nodes, each, false));
    return rows;
}

}  // namespace ambit::bench
