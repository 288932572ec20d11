#include "client_sim/bots/arena_bot.hpp"
#include "server/arena/arena_game.hpp"
#include "server/net/thread_pool.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/rig.hpp"

#include <fmt/format.h>

// The standard load on the server core, with real clients but no sockets. Only the core is timed.

namespace ambit::bench {
namespace {

Row measure(std::size_t clients, std::size_t threads) {
    fmt::print(stderr, "{} clients on {} threads...\n", clients, threads);
    const sim::BotGroup wanderers;
    sim::GroupTally tally;
    sim::HitTally hits;
    arena::ArenaGame game;
    net::ThreadPool workers(threads);
    test::Rig rig(
        game,
        {.settings = {fmt::format("world.size={}", std::sqrt(78.5 * static_cast<double>(clients)))},
         .workers = &workers,
         .frames_per_tick = 1});
    for (std::size_t client = 1; client <= clients; ++client) {
        rig.add_bot(std::make_unique<sim::ArenaBot>(wanderers, tally, hits, client));
        rig.run(client % 1000 == 0 ? 2 : 0);
    }
    rig.settle();
    rig.run(30);
    std::vector<double> samples;
    rig.host().around_tick = [&](const std::function<void()>& tick) {
        samples.push_back(time_ms(tick));
    };
    rig.run(60);
    const double ms = median(samples);
    Row row{fmt::format("{} clients", clients), fmt::format("threads={}", threads), ms, 0,
            fmt::format("{:.2f} us a client",
                        1000 * ms / static_cast<double>(rig.server().clients_playing()))};
    std::vector<Placement> entities;
    rig.world().interest().entities(entities);
    for (const auto [entity, position] : entities) {
        row.hash += hash_of(entity, std::bit_cast<std::uint64_t>(position));
    }
    return row;
}

}  // namespace

Rows run_core(const Options& /*options*/) {
    Rows rows{measure(1000, 1), measure(10'000, 1)};
    for (std::size_t threads = 2; threads <= std::thread::hardware_concurrency(); threads *= 2) {
        rows.push_back(measure(10'000, threads));
    }
    return rows;
}

}  // namespace ambit::bench
