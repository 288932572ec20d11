#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// A fuzzer's input as a list of steps, each a byte that says what to do and the data to do it with.
// A mark parts them, since a length would be wrong after most mutations.

namespace ambit::fuzz {

inline constexpr std::string_view step_mark = "\n%%\n";

/// `Action` is an enum of one byte whose last member is `count`.
template <class Action>
struct Step {
    Action action{};
    std::string data;

    /// The start of the data, with zeros for what it lacks.
    template <class Number>
    [[nodiscard]] Number number() const {
        Number value = 0;
        std::memcpy(&value, data.data(), std::min(sizeof(value), data.size()));
        return value;
    }

    [[nodiscard]] std::string_view after(std::size_t bytes) const {
        return std::string_view(data).substr(std::min(bytes, data.size()));
    }
};

/// Gives at least one part.
inline std::vector<std::string> split_script(std::string_view input) {
    std::vector<std::string> parts;
    for (std::size_t end = 0; (end = input.find(step_mark)) != std::string_view::npos;) {
        parts.emplace_back(input.substr(0, end));
        input.remove_prefix(end + step_mark.size());
    }
    parts.emplace_back(input);
    return parts;
}

template <class Action>
std::vector<Step<Action>> read_script(std::string_view input) {
    std::vector<Step<Action>> steps;
    for (const std::string& part : split_script(input)) {
        if (!part.empty()) {
            const int action = static_cast<std::uint8_t>(part[0]) % static_cast<int>(Action::count);
            steps.push_back({static_cast<Action>(action), part.substr(1)});
        }
    }
    return steps;
}

template <class Action>
std::string write_script(const std::vector<Step<Action>>& steps) {
    std::string script;
    for (const auto& [action, data] : steps) {
        script.append(script.empty() ? "" : step_mark);
        script.append(1, static_cast<char>(action)).append(data);
    }
    return script;
}

inline std::span<const std::uint8_t> as_bytes(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string as_text(std::span<const std::uint8_t> bytes) {
    return {bytes.begin(), bytes.end()};
}

/// Flips the bits of `bytes` that are set in `mask`.
inline void flip(std::span<char> bytes, std::string_view mask) {
    for (std::size_t at = 0; at < std::min(bytes.size(), mask.size()); ++at) {
        bytes[at] = static_cast<char>(bytes[at] ^ mask[at]);
    }
}

}  // namespace ambit::fuzz
