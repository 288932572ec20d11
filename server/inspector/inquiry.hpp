#pragma once

#include "server/inspector/questions/subject.hpp"

#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ambit::inspector {

/// What `ambit-inspect` is told for a question about a LOGDIR.
struct InquiryArguments {
    std::string logdir;
    bool json = false;
    Who who;
    std::optional<Tick> tick;
    std::optional<std::string> time;
    std::optional<std::string> to;
    std::vector<std::string> kinds;
    std::optional<EntityId> entity;
    std::optional<std::uint64_t> shot;
    std::optional<std::uint64_t> lines;
    bool follow = false;
};

/// Where an answer goes.
struct Screen {
    std::ostream& out;
    Progress progress;
    /// Called before anything is printed.
    std::function<void()> clear_progress = [] {};
    /// For `tail --follow`: see `TailQuestion::wait`.
    std::function<bool()> wait;
};

/// Prints the answer to `stats`, `set`, `why`, `unseen`, `shot`, `tail` or `verify`, from one run
/// or from all the nodes of a cluster. False if `verify` fails. Throws std::invalid_argument.
[[nodiscard]] bool inquire(std::string_view command, const InquiryArguments& arguments,
                           const Screen& screen);

}  // namespace ambit::inspector
