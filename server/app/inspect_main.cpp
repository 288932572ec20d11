#include "server/base/exit_status.hpp"
#include "server/base/machine.hpp"
#include "server/inspector/inquiry.hpp"
#include "server/inspector/map/map_report.hpp"
#include "server/inspector/measure_names.hpp"
#include "server/inspector/trace/trace.hpp"
#include "server/net/serve.hpp"
#include "server/settings/binding.hpp"
#include "server/text/text.hpp"

#include <unistd.h>
#include <CLI/CLI.hpp>

#include <charconv>
#include <iostream>
#include <thread>
#include <utility>

namespace ambit::inspector {
namespace {

constexpr int check_failed = 1;
constexpr int bad_usage = 2;
constexpr const char* logdir_help = "A run's folder, or log.dir for the latest run or cluster";

struct Arguments : InquiryArguments {
    std::string file;
    std::vector<std::string> settings;
    std::optional<std::string> columns;
    std::optional<std::string> measure;
    std::optional<std::string> half_height;
    std::optional<std::string> scale;
    bool no_header = false;
    bool skip_bad_rows = false;
    MapQuestion map;
};

/// Shows how far work has got, once it has taken a second: in place on a terminal, and otherwise a
/// line every five seconds.
class ProgressLine {
public:
    ProgressLine() = default;
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() { clear(); }

    void show(double share) {
        const auto now = std::chrono::steady_clock::now();
        if (now < due_) {
            return;
        }
        due_ = now + std::chrono::milliseconds(terminal_ ? 200 : 5000);
        std::cerr << "reading: " << static_cast<int>(share * 100) << (terminal_ ? "% \r" : "%\n");
        on_screen_ = terminal_;
    }

    void clear() {
        if (std::exchange(on_screen_, false)) {
            std::cerr << "\x1b[K";
        }
    }

private:
    bool terminal_ = isatty(STDERR_FILENO) != 0;
    bool on_screen_ = false;
    std::chrono::steady_clock::time_point due_ =
        std::chrono::steady_clock::now() + std::chrono::seconds(1);
};

bool inquire_on_terminal(const std::string& command, const Arguments& arguments) {
    ProgressLine line;
    const auto wait = [] {
        std::cout.flush();
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        return std::cout.good();
    };
    return inquire(
        command, arguments,
        {std::cout, [&](double share) { line.show(share); }, [&] { line.clear(); }, wait});
}

Settings settings_of(const Arguments& arguments) {
    Settings settings;
    SettingTable table;
    bind_settings(settings, table);
    for (const std::string& assignment : arguments.settings) {
        table.set(assignment);
    }
    resolve_settings(settings, 1);
    return settings;
}

/// "3,4", or "3" to leave a tenth further out, as the radii do by default.
Radii parse_half_height(std::string_view text) {
    const std::size_t comma = text.find(',');
    const bool has_leave = comma != std::string_view::npos;
    const std::optional<double> enter = text::to_number(text.substr(0, comma));
    const std::optional<double> leave =
        has_leave ? text::to_number(text.substr(comma + 1)) : enter.value_or(0) * 11 / 10;
    if (!enter || !leave || std::max(std::abs(*enter), std::abs(*leave)) > max_coordinate) {
        throw std::invalid_argument("--half-height takes metres, such as 3 or 3,4, not " +
                                    text::json_string(text));
    }
    return {static_cast<float>(*enter), static_cast<float>(*leave)};
}

ViewMeasure parse_measure(std::string_view text) {
    const auto* const name = std::ranges::find(measure_names, text);
    if (name == measure_names.end()) {
        throw std::invalid_argument("--measure takes column, cylinder or sphere, not " +
                                    text::json_string(text));
    }
    return static_cast<ViewMeasure>(name - measure_names.begin());
}

TraceOptions trace_options_of(const Arguments& arguments) {
    TraceOptions options{
        .warn = [](const std::string& line) { std::cerr << "warning: " << line << '\n'; },
        .memory_bytes = usable_memory_bytes()};
    options.format.has_header = !arguments.no_header;
    options.format.skips_bad_rows = arguments.skip_bad_rows;
    const std::optional<double> scale = text::to_number(arguments.scale.value_or("1"));
    if (!scale) {
        throw std::invalid_argument("--scale takes a number, such as 0.01 for centimetres, not " +
                                    text::json_string(*arguments.scale));
    }
    options.format.scale = *scale;
    if (arguments.columns) {
        options.format.columns = parse_columns(*arguments.columns);
    }
    if (arguments.measure) {
        options.measure = parse_measure(*arguments.measure);
    } else if (!options.format.columns[z_column].is_default()) {
        options.measure = ViewMeasure::sphere;
    }
    if ((options.measure == ViewMeasure::cylinder) != arguments.half_height.has_value()) {
        throw std::invalid_argument("--measure cylinder and --half-height need each other");
    }
    if (arguments.half_height) {
        options.half_height = parse_half_height(*arguments.half_height);
    }
    return options;
}

/// CLI11's own conversion would take -1 as the largest number, and 010 as eight.
CLI::Option* add_number(CLI::App& command, const std::string& name,
                        std::optional<std::uint64_t>& number, const std::string& help) {
    const auto convert = [&number, name](const std::string& text) {
        const char* const last = text.data() + text.size();
        const auto [end, error] = std::from_chars(text.data(), last, number.emplace());
        if (error != std::errc() || end != last) {
            throw std::invalid_argument(name + " takes a whole number from 0, not " +
                                        text::json_string(text));
        }
    };
    return command.add_option_function<std::string>(name, convert, help)->type_name("N");
}

void add_who(CLI::App& command, Who& who) {
    CLI::Option* observer = add_number(command, "--observer", who.observer, "The observer's id");
    command.add_option("--client", who.client_id, "The observer, by its client's id")
        ->excludes(observer);
}

void add_when(CLI::App& command, Arguments& arguments) {
    CLI::Option* tick = add_number(command, "--tick", arguments.tick, "By default, the last");
    command
        .add_option("--time", arguments.time, "The tick at 2026-12-25T21:40:00Z, or 21:40 (UTC)")
        ->excludes(tick);
}

void declare(CLI::App& app, Arguments& arguments) {
    const auto command = [&](const std::string& name, const std::string& help) -> CLI::App& {
        CLI::App& added = *app.add_subcommand(name, help);
        added.add_flag("--json", arguments.json, "Print JSON");
        return added;
    };
    const auto question = [&](const std::string& name, const std::string& help) -> CLI::App& {
        CLI::App& added = command(name, help);
        added.add_option("LOGDIR", arguments.logdir, logdir_help)->required();
        return added;
    };
    const auto add_run_time = [&](CLI::App& to) -> CLI::App& {
        to.add_option("--time", arguments.time,
                      "Pick the run that was going then; else the latest");
        return to;
    };
    const auto add_list = [](CLI::App& to, const std::string& name, std::vector<std::string>& list,
                             const std::string& value, const std::string& help) {
        to.add_option(name, list, help)->type_name(value)->allow_extra_args(false);
    };

    add_run_time(
        question("stats", "Set sizes, churn, the busiest observers, and pairs that flicker"));

    CLI::App& set = question("set", "What an observer's set held at the end of a tick");
    add_who(set, arguments.who);
    add_when(set, arguments);

    CLI::App& why = question("why", "Why an entity was or was not in a set");
    add_who(why, arguments.who);
    add_number(why, "--entity", arguments.entity, "The entity's id")->required();
    add_when(why, arguments);

    CLI::App& unseen = question("unseen", "Who was near a client and not on its screen, and why");
    add_who(unseen, arguments.who);
    unseen
        .add_option("--from,--time", arguments.time,
                    "Such as 21:40 (UTC); by default, the run's start")
        ->type_name("TIME");
    unseen.add_option("--to", arguments.to, "By default, the end of that minute, or of the run")
        ->type_name("TIME");
    add_list(unseen, "--kind", arguments.kinds, "KIND",
             "Only entities of this kind; may be repeated");
    add_number(unseen, "-n,--lines", arguments.lines, "How many; 20 by default, and 0 for all");

    CLI::App& shot = question("shot", "Where everyone was for a shot, and by how much it missed");
    add_number(shot, "--id", arguments.shot, "From the log's shot line")->required();
    add_run_time(shot);

    CLI::App& tail = question("tail", "The last lines of the log, up to a tick");
    add_who(tail, arguments.who);
    add_number(tail, "--entity", arguments.entity, "Only its enters, leaves and shots");
    add_when(tail, arguments);
    add_number(tail, "-n,--lines", arguments.lines, "How many; 20 by default, and 0 for all");
    tail.add_flag("-f,--follow", arguments.follow, "Go on printing until the run ends");

    CLI::App& verify = question("verify", "Recompute the sets by brute force, and check the log");
    add_who(verify, arguments.who);
    add_run_time(verify);

    CLI::App& view = *app.add_subcommand("view", "Serve the inspector's page for a run");
    view.add_option("LOGDIR", arguments.logdir, logdir_help)->required();
    add_list(view, "--set", arguments.settings, "KEY=VALUE", "Such as admin.port=0");

    CLI::App& trace = command("trace", "The interest log for the movement in a CSV file");
    trace.add_option("FILE", arguments.file, "With the columns tick, id, x and y")->required();
    add_list(trace, "--set", arguments.settings, "KEY=VALUE", "Such as interest.enter_radius=30");
    trace
        .add_option("--columns", arguments.columns,
                    "Where tick, id, x, y or z is: a header's name, or a number from 1")
        ->type_name("tick=t,z=5,...");
    trace.add_flag("--no-header", arguments.no_header,
                   "The file has none; --columns takes numbers");
    trace
        .add_option("--scale", arguments.scale, "Metres for each of the file's units, such as 0.01")
        ->type_name("FACTOR");
    trace.add_flag("--skip-bad-rows", arguments.skip_bad_rows,
                   "Leave out rows that cannot be read, and say how many");
    trace
        .add_option("--measure", arguments.measure,
                    "How views treat z: column ignores it. The default is sphere if --columns "
                    "gives z, and otherwise column")
        ->type_name("column|cylinder|sphere");
    trace
        .add_option("--half-height", arguments.half_height,
                    "How far a cylinder reaches up and down")
        ->type_name("ENTER[,LEAVE]");

    CLI::App& map = command("map", "What a Tiled map holds");
    map.add_option("FILE", arguments.file, "A .tmx or .tmj file")->required();
    add_list(map, "--set", arguments.settings, "KEY=VALUE", "Such as world.wall_layers=a,b");
    add_list(map, "--at", arguments.map.at, "X,Y[,Z]", "Is this point in a wall?");
    add_list(map, "--ray", arguments.map.rays, "X1,Y1[,Z1],X2,Y2[,Z2]",
             "How far does this line get?");
    map.add_flag("--heights", arguments.map.options.has_height,
                 "Read walls' base and top, as a game with height does");
    map.add_flag("--objects", arguments.map.objects, "List the objects and their properties too");
    map.add_option("--svg", arguments.map.svg, "Draw the walls into this file")->type_name("FILE");
}

int perform(const std::string& command, Arguments& arguments) {
    if (command == "trace") {
        const Settings::Interest interest = settings_of(arguments).interest;
        run_trace(arguments.file, {interest.enter_radius, *interest.leave_radius}, std::cout,
                  trace_options_of(arguments));
    } else if (command == "map") {
        const Settings::World world = settings_of(arguments).world;
        arguments.map.file = arguments.file;
        arguments.map.options.wall_layers = world.wall_layers;
        arguments.map.options.tile_size = world.tile_size;
        report_map(arguments.map, std::cout, std::cerr);
    } else if (command == "view") {
        net::serve_recording(arguments.logdir, settings_of(arguments));
    } else if (!inquire_on_terminal(command, arguments)) {
        return check_failed;
    }
    return 0;
}

int run(int argc, char** argv) {
    CLI::App app("Answers questions about a run of ambit-server, a trace or a map.",
                 "ambit-inspect");
    app.require_subcommand(0, 1);
    Arguments arguments;
    declare(app, arguments);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        throw std::invalid_argument(std::string(error.what()) + "; see --help");
    }
    if (app.get_subcommands().empty()) {
        std::cerr << app.help();
        return bad_usage;
    }
    const int status = perform(app.get_subcommands().front()->get_name(), arguments);
    if (!std::cout.flush()) {
        throw std::runtime_error("cannot write the answer to standard output");
    }
    return status;
}

}  // namespace
}  // namespace ambit::inspector

int main(int argc, char** argv) {
    std::ios::sync_with_stdio(false);
    return ambit::exit_status_of([&] { return ambit::inspector::run(argc, argv); });
}
