#include "server/settings/setting_value.hpp"

#include "server/text/text.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace ambit::settings {
namespace {

/// Finding a suggestion costs time in proportion to the key, which may be as long as its file.
constexpr std::size_t longest_compared_key = 256;

// The shortest text that reads back as the same number; plain digits unless they would be many.
template <typename Real>
std::string format_real(Real value) {
    std::array<char, 64> text{};
    const bool plain = std::abs(value) < 1e15 && std::abs(value) >= 1e-6;
    const auto format = plain ? std::chars_format::fixed : std::chars_format::general;
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, format).ptr};
}

std::string describe_range(const Setting& setting) {
    // Beyond these, a bound is only that of the type, and says nothing to a reader.
    const double huge = setting.kind == SettingKind::integer ? 9e18 : 3e38;
    const bool has_min = setting.range.min > -huge;
    const bool has_max = setting.range.max < huge;
    const std::string min = format_real(setting.range.min);
    const std::string max = format_real(setting.range.max);
    if (has_min && has_max) {
        return " from " + min + " to " + max;
    }
    if (has_min && setting.kind == SettingKind::integer) {
        return " from " + min + " to 2^63 - 1";
    }
    if (has_min) {
        return " of at least " + min;
    }
    return has_max ? " of at most " + max : "";
}

std::string describe_item(const Setting& setting) {
    switch (setting.kind) {
    case SettingKind::boolean:
        return "true or false";
    case SettingKind::integer:
        return "a whole number" + describe_range(setting);
    case SettingKind::real:
        return "a number" + describe_range(setting);
    case SettingKind::text:
    case SettingKind::path:
        break;
    }
    if (setting.rule.accepts) {
        return setting.rule.expected;
    }
    return setting.kind == SettingKind::path ? "a path" : "text";
}

bool fits(const Setting& setting, const SettingItem& item) {
    const auto in_range = [&setting](double number) {
        return number >= setting.range.min && number <= setting.range.max;
    };
    if (const auto* integer = std::get_if<std::int64_t>(&item)) {
        return setting.kind == SettingKind::integer && in_range(static_cast<double>(*integer));
    }
    if (const auto* real = std::get_if<double>(&item)) {
        return setting.kind == SettingKind::real && in_range(*real);
    }
    if (const auto* text = std::get_if<std::string>(&item)) {
        // The system would cut a path short at a NUL.
        return (setting.kind == SettingKind::text || setting.kind == SettingKind::path) &&
               text->find('\0') == std::string::npos &&
               (!setting.rule.accepts || setting.rule.accepts(*text));
    }
    return setting.kind == SettingKind::boolean;
}

// Levenshtein's, with `typed` read in lower case.
std::size_t edit_distance(std::string_view typed, std::string_view known) {
    std::vector<std::size_t> row(known.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : typed) {
        const int lower = letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t replaced = diagonal + (lower == known[i - 1] ? 0 : 1);
            diagonal = row[i];
            row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
        }
    }
    return row.back();
}

// The right name under the wrong table, or under none, is a near miss too.
std::size_t key_distance(std::string_view typed, std::string_view known) {
    const bool is_nearby = known.starts_with(typed.substr(0, typed.rfind('.') + 1));
    const std::size_t wrong_table_cost = is_nearby ? 1 : 4;
    const auto name = [](std::string_view key) { return key.substr(key.rfind('.') + 1); };
    return std::min(edit_distance(typed, known),
                    2 * edit_distance(name(typed), name(known)) + wrong_table_cost);
}

}  // namespace

std::string format_item(const SettingItem& item) {
    if (const auto* integer = std::get_if<std::int64_t>(&item)) {
        return std::to_string(*integer);
    }
    if (const auto* real = std::get_if<double>(&item)) {
        return format_real(*real);
    }
    if (const auto* text = std::get_if<std::string>(&item)) {
        return text::json_string(*text);
    }
    return std::get<bool>(item) ? "true" : "false";
}

std::string format_value(const Setting& setting, const Items& items) {
    std::string text = setting.is_list ? "[" : "";
    for (const SettingItem& item : items) {
        text.append(&item == items.data() ? "" : ", ").append(format_item(item));
    }
    return text.append(setting.is_list ? "]" : "");
}

std::string describe(const Setting& setting) {
    return std::string(setting.is_list ? "a list, each item " : "") + describe_item(setting);
}

std::string cited_key(std::string_view typed) {
    const std::size_t mark = typed.find("://");
    return text::cited(mark == std::string_view::npos
                           ? std::string(typed)
                           : std::string(typed.substr(0, mark)).append("://..."));
}

void refuse(const Setting& setting, std::string_view found, const std::string& place) {
    throw std::invalid_argument(place + setting.key + " must be " + describe(setting) +
                                (setting.rule.is_discreet ? "" : ", not " + std::string(found)));
}

void check_item(const Setting& setting, const SettingItem& item, const std::string& place) {
    if (!fits(setting, item)) {
        const auto* typed = std::get_if<std::string>(&item);
        refuse(setting, typed != nullptr ? text::cited(*typed) : format_item(item), place);
    }
}

const Setting& find_setting(std::span<const Setting> settings, std::string_view key,
                            std::string_view place) {
    const auto found = std::ranges::find(settings, key, &Setting::key);
    if (found != settings.end()) {
        return *found;
    }
    std::string message = std::string(place) + "unknown key " + cited_key(key);
    key = key.substr(0, longest_compared_key);
    const auto nearest = std::ranges::min_element(
        settings, {}, [key](const Setting& setting) { return key_distance(key, setting.key); });
    if (nearest != settings.end()) {
        message.append("; did you mean ").append(nearest->key).append("?");
    }
    throw std::invalid_argument(message);
}

bool is_under(std::string_view key, std::string_view prefix) {
    return key.starts_with(prefix) && key.substr(prefix.size()).starts_with('.');
}

}  // namespace ambit::settings

namespace ambit {

double detail::widen(float value) {
    const std::string text = settings::format_real(value);
    double wide = value;
    std::from_chars(text.data(), text.data() + text.size(), wide);
    return wide;
}

TextRule TextRule::one_of(std::vector<std::string> choices) {
    std::string expected = "one of ";
    for (const std::string& choice : choices) {
        expected.append(&choice == choices.data() ? "" : ", ").append(choice);
    }
    return TextRule(expected, [choices = std::move(choices)](std::string_view text) {
        return std::ranges::find(choices, text) != choices.end();
    });
}

}  // namespace ambit
