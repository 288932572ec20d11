#pragma once

#include <string>

namespace ambit::inspector {

struct SetAnswer;
struct ShotAnswer;
struct Stats;
struct Verdict;
struct Why;

/// Each answer as one line of JSON, as docs/logs.md describes it.
[[nodiscard]] std::string to_json(const SetAnswer& answer);
[[nodiscard]] std::string to_json(const ShotAnswer& answer);
[[nodiscard]] std::string to_json(const Stats& stats);
[[nodiscard]] std::string to_json(const Verdict& verdict);
[[nodiscard]] std::string to_json(const Why& why);

}  // namespace ambit::inspector
