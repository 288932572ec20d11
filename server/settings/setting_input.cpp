#include <ambit/settings/setting_table.hpp>

#include "server/settings/setting_value.hpp"

#include <toml++/toml.h>

#include <cerrno>
#include <charconv>
#include <fstream>
#include <map>

// Filling a table from TOML, and from KEY=VALUE.

namespace ambit {
namespace {

using namespace settings;

constexpr std::size_t max_file_bytes = 4'000'000;

std::string place_of(const std::filesystem::path& file, const toml::source_region& source) {
    return escape(file.string()) + ':' + std::to_string(source.begin.line) + ": ";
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
            refuse(setting, "the quoted text " + quote(text->get()), place);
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

struct Entry {
    std::string key;
    const toml::node* node;
};
/// By place in the file, so that the fault reported is the first.
using Entries = std::multimap<toml::source_position, Entry>;

void collect(std::span<const Setting> known, const toml::table& table, const std::string& prefix,
             Entries& entries) {
    for (const auto& [name, node] : table) {
        const std::string key = prefix + std::string(name.str());
        const bool is_key = std::ranges::find(known, key, &Setting::key) != known.end();
        const bool is_table = std::ranges::any_of(
            known, [&key](const Setting& setting) { return is_under(setting.key, key); });
        // Under a misspelt table, a whole key leads to a better suggestion than the table's name.
        if (node.is_table() && !is_key && (is_table || !node.as_table()->empty())) {
            collect(known, *node.as_table(), key + '.', entries);
        } else {
            entries.emplace(node.source().begin, Entry{key, &node});
        }
    }
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view space = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
    return text.substr(0, text.find_last_not_of(space) + 1);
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
        items.push_back(read_bare_item(setting, trim(text.substr(0, end))));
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
        refuse(setting, quote(text) + ", whose quotes are not as TOML has them", "");
    }
    Items items;
    for (const toml::node* node : item_nodes(setting, *document.get("value"))) {
        items.push_back(read_item(setting, *node, ""));
    }
    return items;
}

}  // namespace

void SettingTable::load_file(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    std::string text;
    for (char letter = 0; text.size() <= max_file_bytes && stream.get(letter);) {
        text.push_back(letter);
    }
    if (!stream.eof()) {
        const std::string cause =
            stream ? "it is over 4 MB" : std::generic_category().message(errno);
        throw std::invalid_argument("cannot read " + escape(file.string()) + ": " + cause +
                                    "; give the path of a TOML file");
    }
    load_text(text, file);
}

void SettingTable::load_text(std::string_view toml, const std::filesystem::path& file) {
    if (toml.starts_with("\xff\xfe") || toml.starts_with("\xfe\xff")) {
        throw std::invalid_argument(escape(file.string()) + " is UTF-16; save it as UTF-8");
    }
    toml::table document;
    try {
        document = toml::parse(toml);
    } catch (const toml::parse_error& error) {
        std::string cause(error.description());
        std::ranges::replace_if(cause, [](unsigned char letter) { return letter < ' '; }, ' ');
        throw std::invalid_argument(place_of(file, error.source()) + "not valid TOML: " + cause);
    }
    Entries entries;
    collect(settings_, document, "", entries);

    std::map<const Setting*, Items> values;
    for (const auto& [position, entry] : entries) {
        const std::string place = place_of(file, entry.node->source());
        const Setting& setting = find_setting(settings_, entry.key, place);
        // TOML sees no repeat in "net.bind", quoted whole, beside net.bind.
        if (values.contains(&setting)) {
            throw std::invalid_argument(place + setting.key + " is set twice; remove one");
        }
        Items& items = values[&setting];
        for (const toml::node* node : item_nodes(setting, *entry.node)) {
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
        throw std::invalid_argument(quote(assignment) + " has no value; write KEY=VALUE");
    }
    const Setting& setting = find_setting(settings_, trim(assignment.substr(0, equals)), "");
    const std::string_view text = trim(assignment.substr(equals + 1));
    const std::optional<Items> items = read_toml_value(setting, text);
    setting.put(items ? *items : read_bare_value(setting, text));
}

}  // namespace ambit
