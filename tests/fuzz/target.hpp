#pragma once

#include <array>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace ambit::fuzz {

struct Target {
    std::string_view name;
    /// Takes any bytes, and gives whether they got past every check to the code behind. Any
    /// exception is a finding.
    bool (*run)(std::string_view input);
    /// Inputs for which `run` gives true.
    std::vector<std::string> (*seeds)();
};

extern const Target datagram_target;
extern const Target connection_target;
extern const Target client_target;
extern const Target map_target;
extern const Target trace_target;
extern const Target recording_target;
extern const Target bus_target;

inline constexpr std::array all_targets{&datagram_target, &connection_target, &client_target,
                                        &map_target,      &trace_target,      &recording_target,
                                        &bus_target};

/// Throws std::runtime_error, which no target takes for a refusal of its input.
void expect(bool holds, std::string_view promise);
void expect_json(std::string_view text);

/// False if the work refuses its input, which it must do with a cause.
template <class Work>
bool accepts(Work work) {
    try {
        work();
        return true;
    } catch (const std::invalid_argument& error) {
        expect(*error.what() != 0, "a refusal names its cause");
        return false;
    }
}

/// A file of the repository, by its path from the root.
std::string source_file(const std::string& path);

}  // namespace ambit::fuzz
