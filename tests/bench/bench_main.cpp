#include "server/base/exit_status.hpp"
#include "tests/bench/bench.hpp"
#include "tests/bench/scene.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hwy/targets.h>
#include <CLI/CLI.hpp>

#include <fstream>

namespace ambit::bench {
namespace {

/// False if two rows of a scene have different results.
bool print(const Rows& rows, bool as_json) {
    bool agree = true;
    const Row* first = nullptr;
    fmt::print(fmt::runtime(as_json ? "[" : "{:<15}{:<18}{:>10}{:>9}  {:<16}"), "scene", "index",
               "ms", "ratio", "hash");
    for (const Row& row : rows) {
        first = first != nullptr && first->scene == row.scene ? first : &row;
        agree = agree && (row.hash == 0 || first->hash == 0 || row.hash == first->hash);
        if (as_json) {
            fmt::print(R"({}{{"scene":"{}","index":"{}","ms":{:.4f},"hash":"{:016x}"}})",
                       &row == rows.data() ? "\n" : ",\n", row.scene, row.index, row.ms, row.hash);
        } else {
            fmt::print("\n{:<15}{:<18}{:>10.3f}{:>9.2f}  {:<16}  {}", row.scene, row.index, row.ms,
                       row.ms / first->ms, row.hash != 0 ? fmt::format("{:016x}", row.hash) : "",
                       row.note);
        }
    }
    fmt::print("\n{}\n", as_json ? "]" : "");
    return agree;
}

int run(int argc, char** argv) {
    Options options;
    bool as_json = false;
    std::string chart;
    Rows rows;
    CLI::App app("Times Ambit beside its peers. Build nothing while it runs.");
    app.require_subcommand(1);
    const auto add = [&](const char* name, const char* help, Rows (*measure)(const Options&)) {
        CLI::App* command =
            app.add_subcommand(name, help)->callback([&, measure] { rows = measure(options); });
        command->add_flag("--json", as_json, "Print JSON");
        command->add_flag_callback(
            "--no-avx512", [] { hwy::DisableTargets(HWY_AVX2 - 1); },
            "Hold Ambit and the vector grid to AVX2");
        command->add_option("--chart", chart, "Also draw the times as SVG")->type_name("FILE");
        return command;
    };
    CLI::App* interest = add("interest", "An interest step, moves included", run_interest);
    interest->add_option("--scene", options.scenes,
                         fmt::format("{}", fmt::join(Scene::names(), ", ")));
    interest->add_option("--index", options.indexes,
                         "ambit, two_threads, vector_grid, plain_grid, nanoflann, rtree, "
                         "pointer_quadtree or all_pairs");
    add("growth", "Awkward loads, at two sizes", run_growth);
    add("pairs", "All overlapping pairs among 10,000 moving boxes", run_pairs);
    add("hits", "Rewound 50 m rays among 10,000 bodies", run_hits);
    CLI::App* skeletons =
        add("skeletons", "The same among animated skeletons, and recording them", run_skeletons);
    skeletons->add_option("--scene", options.scenes)->check(CLI::IsMember({"upright", "leaning"}));
    skeletons->add_option("--batches", options.batches, "Of 1,000 rays each")
        ->check(CLI::Range(1, 10'000))
        ->capture_default_str();
    add("walls", "Rays on a small map and a large one", run_walls);
    add("instances", "The time and memory to open a thousand dungeons", run_instances);
    add("core", "The server core under the standard load, with no sockets", run_core);
    CLI::App* cluster = add("cluster", "The same on many nodes, beside lone servers", run_cluster);
    cluster->add_option("--nodes", options.nodes)->check(CLI::Range(2, 256))->capture_default_str();
    cluster->add_option("--players", options.players)
        ->check(CLI::Range(2, 1'000'000))
        ->capture_default_str();
    CLI::App* load =
        add("load", "The server on one thread and real sockets, beside the floor", run_load);
    load->add_option("--bots", options.bots)->check(CLI::Range(1, 10'000))->capture_default_str();
    load->add_option("--duration", options.duration_s)
        ->check(CLI::Range(1.0, 3600.0))
        ->capture_default_str();
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    if (!print(rows, as_json)) {
        throw std::runtime_error("two indexes gave different results for one scene");
    }
    if (!chart.empty() && !(std::ofstream(chart) << chart_svg(rows) << std::flush)) {
        throw std::invalid_argument("cannot write " + chart);
    }
    return 0;
}

}  // namespace
}  // namespace ambit::bench

int main(int argc, char** argv) {
    return ambit::exit_status_of([&] { return ambit::bench::run(argc, argv); });
}
