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
    ClusterRig rig({.make_game = [] { return std::make_unique<arena::ArenaGame>(); },
                    .settings = {fmt::format("world.size={}", std::sqrt(area))},
                    .frames_per_tick = 1,
                    .is_lone = is_lone});
    rig.add_nodes(servers);
    for (std::size_t client = 0; client < clients; ++client) {
        rig.add_bot(std::make_unique<sim::ArenaBot>(wanderers, tally, hits, client),
                    rig.nodes[client % servers]);
        rig.run(client % (16 * servers) == 0 ? 1 : 0);
    }
    rig.settle();
    // Each spawns anywhere, and must first be handed to its place's node.
    rig.run_seconds(3);

    constexpr double seconds = 3;
    constexpr Tick ticks = 90;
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
    return {
        measure_servers("one alone", 1, each, true),
        measure_servers(fmt::format("{} alone", options.nodes), options.nodes, each, true),
        measure_servers(fmt::format("{} in a cluster", options.nodes), options.nodes, each, false)};
}

}  // namespace ambit::bench
