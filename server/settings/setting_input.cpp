#include <ambit/settings/setting_table.hpp>

#include "server/base/limit.hpp"
#include "server/settings/setting_value.hpp"
#include "server/text/text.hpp"
#include "server/text/text_file.hpp"
#include "server/text/toml_keys.hpp"

#include <toml++/toml.h>

#include <charconv>
#include <map>

// Filling a table from TOML, and from KEY=VALUE.

namespace ambit {
namespace {

using namespace settings;

constexpr Limit file_limit{4'000'000, "bytes in a config file"};

std::string place_of(const std::filesystem::path& file, std::size_t line) {
    return text::escaped(file.string()) + ':' + std::to_string(line) + ": ";
}

std::string place_of(const std::filesystem::path& file, const toml::source_region& source) {
    return place_of(file, source.begin.line);
}

toml::table parse_file_text(std::string_view bytes, const std::filesystem::path& file) {
    const std::string content = text::within([&] { return text::escaped(file.string()); },
                                             [&] { return text::decode(bytes); });
    if (const std::optional<std::size_t> line = text::line_of_overlong_key(content)) {
        throw std::invalid_argument(place_of(file, *line).append(text::overlong_key));
    }
    try {
        return toml::parse(content);
    } catch (const toml::parse_error& error) {
        throw std::invalid_argument(place_of(file, error.source()) +
                                    "not valid TOML: " + text::excerpt(error.description()));
    }
}

SettingItem read_item(const Setting& setting, const toml::node& node, const std::string& place) {
    SettingItem item;
    if (const auto* integer = node.as_integer()) {
        item = setting.kind == SettingKind::real ? SettingItem(static_cast<double>(integer->get()))
                                                 : SettingItem(integer->get());
    } else if (const auto* real = node.as_floating_point()) {
        if (setting.kind == SettingKind::integer) {
            refuse(setting, "the decimal " + format_item(real->get()), place);
        }
        item = real->get();
    } else if (const auto* text = node.as_string()) {
        if (setting.kind != SettingKind::text && setting.kind != SettingKind::path) {
            refuse(setting, "the quoted text " + text::cited(text->get()), place);
        }
        item = text->get();
    } else if (const auto* boolean = node.as_boolean()) {
        item = boolean->get();
    } else if (node.is_array()) {
        refuse(setting, "a list", place);
    } else {
        refuse(setting, node.is_table() ? "a table" : "a date or a time", place);
    }
    check_item(setting, item, place);
    return item;
}

// A lone value will do for a list of one.
std::vector<const toml::node*> item_nodes(const Setting& setting, const toml::node& node) {
    if (!setting.is_list || !node.is_array()) {
        return {&node};
    }
    std::vector<const toml::node*> nodes;
    for (const toml::node& element : *node.as_array()) {
        nodes.push_back(&element);
    }
    return nodes;
}

struct Assignment {
    std::string key;
    const toml::node* node;
};
/// By place in the file, so that the fault reported is the first.
using Assignments = std::multimap<toml::source_position, Assignment>;

void collect(std::span<const Setting> known, const toml::table& table, const std::string& prefix,
             Assignments& assignments) {
    for (const auto& [name, node] : table) {
        const std::string key = prefix + std::string(name.str());
        const bool is_key = std::ranges::find(known, key, &Setting::key) != known.end();
        const bool is_table = std::ranges::any_of(
            known, [&key](const Setting& setting) { return is_under(setting.key, key); });
        // Under a misspelt table, a whole key leads to a better suggestion than the table's name.
        // But every key below a table copies its name, so a huge name is refused as it is.
        const bool may_be_misspelt = key.size() <= 256;
        if (node.is_table() && !is_key &&
            (is_table || (may_be_misspelt && !node.as_table()->empty()))) {
            collect(known, *node.as_table(), key + '.', assignments);
        } else {
            assignments.emplace(node.source().begin, Assignment{key, &node});
        }
    }
}

template <typename Number>
SettingItem number_or_text(std::string_view text) {
    Number number = 0;
    const auto result = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool is_whole = result.ec == std::errc() && result.ptr == text.data() + text.size();
    return is_whole ? SettingItem(number) : std::string(text);
}

// What does not read as the setting's kind stays text, which the check then refuses.
SettingItem read_bare_item(const Setting& setting, std::string_view text) {
    SettingItem item = std::string(text);
    if (setting.kind == SettingKind::integer) {
        item = number_or_text<std::int64_t>(text);
    } else if (setting.kind == SettingKind::real) {
        item = number_or_text<double>(text);
    } else if (setting.kind == SettingKind::boolean && (text == "true" || text == "false")) {
        item = text == "true";
    }
    check_item(setting, item, "");
    return item;
}

Items read_bare_value(const Setting& setting, std::string_view text) {
    if (!setting.is_list) {
        return {read_bare_item(setting, text)};
    }
    Items items;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find(','), text.size());
        items.push_back(read_bare_item(setting, text::trimmed(text.substr(0, end))));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return items;
}

// A value copied from a file, with its quotes or brackets, means what it does there.
std::optional<Items> read_toml_value(const Setting& setting, std::string_view text) {
    if (!text.starts_with('"') && !text.starts_with('\'') &&
        !(setting.is_list && text.starts_with('['))) {
        return std::nullopt;
    }
    if (text::line_of_overlong_key(text)) {
        refuse(setting, text::cited(text), "");
    }
    toml::table document;
    try {
        document = toml::parse("value = " + std::string(text));
    } catch (const toml::parse_error&) {
        // An IPv6 address starts with a bracket too.
        if (text.find_first_of("\"'") == std::string_view::npos) {
            return std::nullopt;
        }
    }
    if (document.size() != 1) {
        refuse(setting, text::cited(text) + ", whose quotes are not as TOML has them", "");
    }
    Items items;
    for (const toml::node* node : item_nodes(setting, *document.get("value"))) {
        items.push_back(read_item(setting, *node, ""));
    }
    return items;
}

}  // namespace

void SettingTable::load_file(const std::filesystem::path& file) {
    const auto place = [&] { return text::escaped(file.string()); };
    load_text(text::within(place, [&] { return text::read_bytes(file, file_limit); }), file);
}

void SettingTable::load_text(std::string_view toml, const std::filesystem::path& file) {
    const toml::table document = parse_file_text(toml, file);
    Assignments assignments;
    collect(settings_, document, "", assignments);

    std::map<const Setting*, Items> values;
    for (const auto& [position, assigned] : assignments) {
        if (may_skip_ && may_skip_(assigned.key) &&
            std::ranges::count(settings_, assigned.key, &Setting::key) == 0) {
            continue;
        }
        const std::string place = place_of(file, assigned.node->source());
        const Setting& setting = find_setting(settings_, assigned.key, place);
        // TOML sees no repeat in "net.bind", quoted whole, beside net.bind.
        if (values.contains(&setting)) {
            throw std::invalid_argument(place + setting.key + " is set twice; remove one");
        }
        Items& items = values[&setting];
        for (const toml::node* node : item_nodes(setting, *assigned.node)) {
            SettingItem item = read_item(setting, *node, place_of(file, node->source()));
            if (setting.kind == SettingKind::path && !std::get<std::string>(item).empty()) {
                item = (file.parent_path() / std::get<std::string>(item)).string();
            }
            items.push_back(std::move(item));
        }
    }
    for (const auto& [setting, items] : values) {
        setting->put(items);
    }
}

void SettingTable::set(std::string_view assignment) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) {
        throw std::invalid_argument(cited_key(assignment) + " has no value; write KEY=VALUE");
    }
    const Setting& setting =
        find_setting(settings_, text::trimmed(assignment.substr(0, equals)), "");
    const std::string_view text = text::trimmed(assignment.substr(equals + 1));
    const std::optional<Items> items = read_toml_value(setting, text);
    setting.put(items ? *items : read_bare_value(setting, text));
}

}  // namespace ambit
