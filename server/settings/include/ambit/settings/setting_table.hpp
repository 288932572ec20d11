#pragma once

#include <ambit/settings/setting.hpp>

namespace ambit {

/// Binds dotted keys to variables, and fills those from TOML files and `KEY=VALUE` strings.
///
/// A variable is a bool, an integer, a float or double, a std::string, a std::filesystem::path, a
/// std::vector of strings or of integers, or a std::optional of any of these. It must outlive the
/// table, and what it holds when added is its default. Every failure throws std::invalid_argument
/// with one line that names the cause, and leaves the variables as they were.
class SettingTable {
public:
    /// `key` is words of letters, digits, `_` and `-`, joined by dots: `arena.rifle.range`.
    template <typename T>
    void add(std::string key, T& variable, std::string help, SettingRange range = {}) {
        insert(detail::bind_setting(std::move(key), variable, std::move(help), range, {}));
    }

    /// For text, or each item of a list of text, that must satisfy `rule`.
    template <typename T>
    void add(std::string key, T& variable, std::string help, const TextRule& rule) {
        insert(detail::bind_setting(std::move(key), variable, std::move(help), {}, rule));
    }

    /// A relative path in the file is taken from the file's folder.
    void load_file(const std::filesystem::path& file);
    /// TOML text, as if it had been read from `file`.
    void load_text(std::string_view toml, const std::filesystem::path& file);
    /// One `KEY=VALUE`. Text needs no quotes, and a list is `a,b`.
    void set(std::string_view assignment);

    /// Holds values that code has assigned to the same ranges and rules.
    void check() const;

    /// In the order added.
    [[nodiscard]] std::vector<std::string> keys() const;
    /// Each key with its default, what it takes and its help.
    [[nodiscard]] std::string help() const;
    /// The present values, as TOML that loads again. An empty optional is a comment.
    [[nodiscard]] std::string to_toml() const;

private:
    void insert(detail::Setting setting);

    std::vector<detail::Setting> settings_;
};

}  // namespace ambit
