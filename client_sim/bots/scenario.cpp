#include "client_sim/bots/scenario.hpp"

#include "client_sim/bots/scenario_files.hpp"
#include "server/base/limit.hpp"
#include "server/text/text.hpp"
#include "server/text/text_file.hpp"
#include "server/text/toml_keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <filesystem>

namespace ambit::sim {
namespace {

constexpr Limit scenario_limit{4'000'000, "bytes in a scenario"};

[[noreturn]] void fail(std::string_view file, std::size_t line, std::string_view cause) {
    throw std::invalid_argument(fmt::format("{}:{}: {}", text::escaped(file), line, cause));
}

[[noreturn]] void fail(const toml::source_region& where, std::string_view cause) {
    fail(where.path ? *where.path : "", where.begin.line, cause);
}

toml::table parse_scenario_file(const std::string& file) {
    const std::string content =
        text::within([&] { return text::escaped(file); },
                     [&] { return text::decode(text::read_bytes(file, scenario_limit)); });
    if (const std::optional<std::size_t> line = text::line_of_overlong_key(content)) {
        fail(file, *line, text::overlong_key);
    }
    return toml::parse(content, std::string_view(file));
}

double number_in(const toml::key& key, const toml::node& node, double low, double high) {
    const double value = node.is_number() ? node.value_or(HUGE_VAL) : HUGE_VAL;
    if (!(value >= low && value <= high)) {
        fail(node.source(), fmt::format("{} must be a number from {} to {}", key.str(), low, high));
    }
    return value;
}

/// The names are in the order of the enumerators.
template <class Enum>
Enum one_of(const toml::key& key, const toml::node& node,
            std::initializer_list<std::string_view> names) {
    const auto* found = std::find(names.begin(), names.end(), node.value_or(std::string_view()));
    if (found == names.end()) {
        fail(node.source(), fmt::format("{} must be one of \"{}\"", key.str(),
                                        fmt::join(names.begin(), names.end(), "\", \"")));
    }
    return static_cast<Enum>(found - names.begin());
}

BotGroup read_group(const toml::table& table, std::size_t index) {
    BotGroup group{.name = "group " + std::to_string(index + 1)};
    for (const auto& [key, node] : table) {
        if (key == "name" && node.is_string()) {
            group.name = *node.value<std::string>();
        } else if (key == "share") {
            group.share = number_in(key, node, 0.001, 1e6);
        } else if (key == "gait") {
            group.gait = one_of<Gait>(key, node, {"wander", "strafe", "crowd", "stand", "climb"});
        } else if (key == "weapon") {
            group.weapon = one_of<arena::Weapon>(key, node, {"none", "rifle", "rocket", "melee"});
        } else if (key == "shots_per_second") {
            group.shots_per_second = number_in(key, node, 0, 1000);
        } else if (key == "aims" && node.is_boolean()) {
            group.aims = *node.value<bool>();
        } else if (key == "cheat") {
            group.cheat =
                one_of<Cheat>(key, node, {"none", "long_stride", "fast_clock", "backdate", "nan"});
        } else {
            fail(node.source(), fmt::format("a group cannot have this {}; its keys are name "
                                            "(text), share, gait, weapon, "
                                            "shots_per_second, aims (true or false) and cheat",
                                            text::cited(key.str())));
        }
    }
    return group;
}

Scenario read_scenario(const toml::table& table) {
    Scenario scenario;
    for (const auto& [key, node] : table) {
        if (key == "churn") {
            scenario.churn = number_in(key, node, 0, 1);
        } else if (key == "group" && node.is_array_of_tables()) {
            for (const toml::node& group : *node.as_array()) {
                scenario.groups.push_back(read_group(*group.as_table(), scenario.groups.size()));
            }
        } else {
            fail(node.source(),
                 fmt::format("a scenario cannot have this {}; it has churn and [[group]] tables",
                             text::cited(key.str())));
        }
    }
    if (scenario.groups.empty()) {
        fail(table.source(), "a scenario needs at least one [[group]]");
    }
    return scenario;
}

}  // namespace

std::size_t Scenario::group_of(std::size_t bot) const {
    // Steps of the golden ratio cover the shares evenly, however many bots there turn out to be.
    double total = 0;
    for (const BotGroup& group : groups) {
        total += group.share;
    }
    double place = total * std::fmod(static_cast<double>(bot) * 0.6180339887498949, 1.0);
    std::size_t index = 0;
    for (; index + 1 < groups.size() && place >= groups[index].share; ++index) {
        place -= groups[index].share;
    }
    return index;
}

Scenario load_scenario(const std::string& name_or_file) {
    try {
        std::vector<std::string> names;
        for (const auto& [file, text] : scenario_files) {
            names.push_back(std::filesystem::path(file).stem());
            if (names.back() == name_or_file) {
                return read_scenario(toml::parse(text, file));
            }
        }
        if (!std::filesystem::is_regular_file(name_or_file)) {
            throw std::invalid_argument(
                fmt::format("{} is neither a file nor one of the scenarios {}",
                            text::cited(name_or_file), fmt::join(names, ", ")));
        }
        return read_scenario(parse_scenario_file(name_or_file));
    } catch (const toml::parse_error& error) {
        fail(error.source(), text::excerpt(error.description()));
    }
}

}  // namespace ambit::sim
