#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ambit {

/// The inclusive range of a numeric setting. A value must also be finite and fit its variable.
struct SettingRange {
    double min = std::numeric_limits<double>::lowest();
    double max = std::numeric_limits<double>::max();
};

/// A check on the value of a text setting.
struct TextRule {
    TextRule() = default;
    explicit TextRule(std::string description, std::function<bool(std::string_view)> test)
        : expected(std::move(description)), accepts(std::move(test)) {}

    static TextRule one_of(std::vector<std::string> choices);

    /// Describes the valid values; an error message puts it after "must be".
    std::string expected;
    std::function<bool(std::string_view)> accepts;
    /// Whether errors leave a refused value out, because it may hold a password.
    bool is_discreet = false;
};

// The type erasure that lets a SettingTable hold variables of many types. Not for callers.
namespace detail {

enum class SettingKind : std::uint8_t { boolean, integer, real, text, path };

using SettingItem = std::variant<bool, std::int64_t, double, std::string>;
/// One item for a scalar, any number of items for a list, or nullopt for an empty optional.
using SettingValue = std::optional<std::vector<SettingItem>>;

struct Setting {
    std::string key;
    std::string help;
    SettingKind kind = SettingKind::text;
    bool is_list = false;
    SettingRange range;
    TextRule rule;
    SettingValue default_value;
    std::function<SettingValue()> get;
    std::function<void(const std::vector<SettingItem>&)> put;
    /// Empties an optional.
    std::function<void()> clear;
    bool is_live = false;
};

/// Converts a float to the double that prints the same: 0.05F gives 0.05, not 0.0500000007.
double widen(float value);

template <typename T>
struct SettingCodec {
    static constexpr bool is_path = std::is_same_v<T, std::filesystem::path>;
    static_assert(std::is_arithmetic_v<T> || is_path || std::is_same_v<T, std::string>,
                  "a setting cannot be of this type");
    using Stored = std::conditional_t<
        std::is_arithmetic_v<T>,
        std::conditional_t<std::is_integral_v<T>,
                           std::conditional_t<std::is_same_v<T, bool>, bool, std::int64_t>, double>,
        std::string>;

    static void describe(Setting& setting) {
        if constexpr (std::is_same_v<T, bool>) {
            setting.kind = SettingKind::boolean;
        } else if constexpr (std::is_arithmetic_v<T>) {
            using Limits = std::numeric_limits<T>;
            setting.kind = std::is_integral_v<T> ? SettingKind::integer : SettingKind::real;
            setting.range.min = std::max(setting.range.min, static_cast<double>(Limits::lowest()));
            setting.range.max = std::min(setting.range.max, static_cast<double>(Limits::max()));
        } else {
            setting.kind = is_path ? SettingKind::path : SettingKind::text;
        }
    }

    static SettingValue get(const T& variable) {
        if constexpr (std::is_same_v<T, float>) {
            return std::vector<SettingItem>(1, widen(variable));
        } else {
            return std::vector<SettingItem>(1, static_cast<Stored>(variable));
        }
    }

    static T make(const std::vector<SettingItem>& items) {
        return static_cast<T>(std::get<Stored>(items.front()));
    }
};

template <typename T>
struct SettingCodec<std::vector<T>> {
    static void describe(Setting& setting) {
        SettingCodec<T>::describe(setting);
        setting.is_list = true;
    }

    static SettingValue get(const std::vector<T>& variable) {
        std::vector<SettingItem> items;
        items.reserve(variable.size());
        for (const T& item : variable) {
            items.push_back(SettingCodec<T>::get(item)->front());
        }
        return items;
    }

    static std::vector<T> make(const std::vector<SettingItem>& items) {
        std::vector<T> list;
        list.reserve(items.size());
        for (const SettingItem& item : items) {
            list.push_back(SettingCodec<T>::make({item}));
        }
        return list;
    }
};

template <typename T>
struct SettingCodec<std::optional<T>> : SettingCodec<T> {
    static SettingValue get(const std::optional<T>& variable) {
        return variable ? SettingCodec<T>::get(*variable) : std::nullopt;
    }
};

template <typename T>
Setting bind_setting(std::string key, T& variable, std::string help, SettingRange range,
                     const TextRule& rule) {
    using Codec = SettingCodec<T>;
    Setting setting{.key = std::move(key), .help = std::move(help), .range = range, .rule = rule};
    Codec::describe(setting);
    setting.default_value = Codec::get(variable);
    setting.get = [&variable] { return Codec::get(variable); };
    setting.put = [&variable](const auto& items) { variable = Codec::make(items); };
    setting.clear = [&variable] { variable = T(); };
    return setting;
}

}  // namespace detail

}  // namespace ambit
