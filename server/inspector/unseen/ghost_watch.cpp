#include "server/inspector/unseen/ghost_watch.hpp"

#include <utility>

namespace ambit::inspector {
namespace {

/// A ghost that stands still counts as unseen once its entity is this far from it.
constexpr float ghost_slack_m = 2;

}  // namespace

GhostWatch::GhostWatch(std::span<const journal::Recording* const> all,
                       const journal::Recording& own) {
    for (const journal::Recording* recording : all) {
        if (recording != &own) {
            others_.emplace_back(*recording);
        }
    }
}

std::vector<GhostWatch::Fault> GhostWatch::look(const journal::RunState& own,
                                                const Filter& matters) {
    const auto before = std::exchange(suspects_, {});
    std::vector<Fault> faults;
    for (journal::Replay& other : others_) {
        if (!other.seek(own.tick) || other.state().sampled_tick != own.sampled_tick) {
            continue;
        }
        for (const auto& [id, body] : other.state().entities) {
            if (body.node != 0 || !matters(body)) {
                continue;
            }
            const auto ghost = own.entities.find(id);
            const std::optional<Vec2> shown =
                ghost != own.entities.end() ? std::optional(ghost->second.position) : std::nullopt;
            if (shown &&
                (ghost->second.node == 0 || distance(*shown, body.position) <= ghost_slack_m)) {
                continue;
            }
            suspects_[id] = shown;
            if (const auto known = before.find(id);
                known != before.end() && known->second == shown) {
                faults.push_back({id, shown ? "frozen_ghost" : "no_ghost", &other.state()});
            }
        }
    }
    return faults;
}

}  // namespace ambit::inspector
