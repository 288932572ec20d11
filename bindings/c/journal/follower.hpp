#pragma once

#include "bindings/c/interest.hpp"

#include <ambit/journal/journal.hpp>

#include <map>

namespace ambit::c {

/// Keeps a journal true to an index. C++ leaves it to the caller to end a tick after each step and
/// to report each change to the walls; here the first is checked, and the second is done for them.
class Follower {
public:
    void describe_space(SpaceId space, std::string map_name, const Box& bounds);
    void end_tick(Journal& journal, Tick tick, UtcTime time, const ambit_interest& interest);

private:
    struct Label {
        std::string map_name;
        Box bounds;
    };

    void report_walls(Journal& journal, const Walls& walls);

    /// Null until the first tick.
    std::shared_ptr<const Progress> followed_;
    std::uint64_t steps_ = 0;
    std::shared_ptr<WallEdits> edits_ = std::make_shared<WallEdits>();
    std::map<SpaceId, Label> labels_;
};

}  // namespace ambit::c
