#include "server/inspector/verify/cross_check.hpp"

#include "server/inspector/questions/identity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <stdexcept>
#include <unordered_map>
#include <utility>

namespace ambit::inspector {
namespace {

using journal::RunState;

/// How old a position may be when a ghost takes it, as when a frozen bus delivers its backlog.
constexpr double longest_delay_s = 10;
/// How far one node's ticks may run ahead of another's.
constexpr double longest_lead_s = 0.5;
/// A ghost that is further behind than this is reported as frozen.
constexpr double frozen_after_s = 1;

/// Where an entity's owners have lately had it.
struct TruePath {
    struct Place {
        Vec3 position;
        Tick last_tick = 0;
    };

    void add(Vec3 position, Tick tick) {
        if (places.empty() || places.back().position != position) {
            places.push_back({position});
        }
        places.back().last_tick = tick;
    }

    /// The latest tick in which it was there.
    [[nodiscard]] std::optional<Tick> last_at(Vec3 position) const {
        const auto found = std::find_if(places.rbegin(), places.rend(), [&](const Place& each) {
            return each.position == position;
        });
        return found != places.rend() ? std::optional(found->last_tick) : std::nullopt;
    }

    std::deque<Place> places;
    const NodeRun* owner = nullptr;
    Tick owned_at = 0;
    std::optional<Tick> doubled_at;
};

/// A ghost as one node had it in one tick.
struct Sighting {
    const NodeRun* run = nullptr;
    Tick tick = 0;
    EntityId entity = 0;
    std::uint32_t owner = 0;
    Vec3 position;
    /// It appeared or moved in this tick.
    bool is_news = false;
};

/// One node's place in its recording.
struct NodeCursor {
    struct Held {
        Vec3 position;
        bool is_ghost = false;
    };

    const NodeRun* run = nullptr;
    journal::Replay replay;
    /// As of its tick before.
    std::unordered_map<EntityId, Held> held;
};

/// The ticks in which something was seen of one node's ghosts.
struct TickSpan {
    Tick first = UINT64_MAX;
    Tick last = 0;

    void add(Tick tick) {
        first = std::min(first, tick);
        last = std::max(last, tick);
    }
};

/// Whether the recording has every position that the node had in those ticks.
bool is_exact(const journal::Recording& recording, Tick first, Tick last) {
    const auto blocks = recording.blocks();
    if (blocks.empty() || (last > recording.last_tick() && !recording.stopped())) {
        return false;
    }
    for (auto block = std::ranges::lower_bound(blocks, first, {}, &journal::BlockInfo::last_tick);
         block != blocks.end(); ++block) {
        const bool follows_hole = !block->continues && !block->starts_run;
        if ((follows_hole && block->first_tick > first) ||
            (block->is_thinned && block->first_tick <= last)) {
            return false;
        }
        if (block->last_tick >= last) {
            break;
        }
    }
    return true;
}

class CrossCheck {
public:
    CrossCheck(const NodeRuns& nodes, Verification& verification)
        : nodes_(nodes), verification_(verification), across_(*verification.across) {
        for (const NodeRun& run : nodes) {
            if (run.recording.empty()) {
                verification.unjudged.add(
                    fmt::format("With no recording, {} was left out of the checks across nodes.",
                                node_in_words(run.node)));
                continue;
            }
            cursors_.push_back({&run, journal::Replay(run.recording)});
            extent_.add(run.recording.first_tick());
            extent_.add(run.recording.last_tick());
            longest_delay_ = ticks_in(run.recording, longest_delay_s);
            longest_lead_ = ticks_in(run.recording, longest_lead_s);
            frozen_after_ = ticks_in(run.recording, frozen_after_s);
        }
    }

    void run(const Progress& progress) {
        for (NodeCursor& cursor : cursors_) {
            advance(cursor);
        }
        while (const std::optional<Tick> tick = next_tick()) {
            judge_sightings_before(*tick - std::min(*tick, longest_lead_));
            for (NodeCursor& cursor : cursors_) {
                if (cursor.replay.state().tick == *tick) {
                    take_tick(cursor);
                    advance(cursor);
                }
            }
            if (++across_.ticks % longest_delay_ == 0) {
                forget_before(*tick - std::min(*tick, longest_delay_ + longest_lead_ + 1));
                progress(static_cast<double>(*tick - extent_.first) /
                         (static_cast<double>(extent_.last - extent_.first) + 1));
            }
        }
        judge_sightings_before(UINT64_MAX);
        report_unjudged();
    }

private:
    using SpansByNodes = std::map<std::pair<std::uint32_t, std::uint32_t>, TickSpan>;

    /// A cursor that has ended loses its run.
    void advance(NodeCursor& cursor) {
        try {
            cursor.run = cursor.replay.next() ? cursor.run : nullptr;
        } catch (const std::invalid_argument&) {
            // The node's own check has reported the damage as a failure.
            damaged_at_[cursor.run->node.number] = cursor.replay.state().tick;
            verification_.unjudged.add(fmt::format(
                "After the damage at tick {}, {} was left out of the checks across nodes.",
                cursor.replay.state().tick, node_in_words(cursor.run->node)));
            cursor.run = nullptr;
        }
    }

    std::optional<Tick> next_tick() {
        std::erase_if(cursors_, [](const NodeCursor& cursor) { return cursor.run == nullptr; });
        const auto earliest = std::ranges::min_element(
            cursors_, {}, [](const NodeCursor& cursor) { return cursor.replay.state().tick; });
        return earliest != cursors_.end() ? std::optional(earliest->replay.state().tick)
                                          : std::nullopt;
    }

    void take_tick(NodeCursor& cursor) {
        const RunState& state = cursor.replay.state();
        const bool has_positions = is_exact(cursor.run->recording, state.tick, state.tick);
        // A paused node may not know yet what it has lost, but must move none of it.
        const bool is_paused = state.cluster != nullptr && state.cluster->is_paused;
        const auto before = std::exchange(cursor.held, {});
        for (const EntityId id : journal::sorted_ids(state.entities)) {
            const RunState::Entity& entity = state.entities.at(id);
            const Vec3 position{entity.position, entity.z};
            const auto held = before.find(id);
            const bool was_held = held != before.end();
            cursor.held[id] = {position, entity.node != 0};
            const bool has_moved = was_held && held->second.position != position;
            if (entity.node == 0 && (has_moved || !is_paused)) {
                note_owner(id, *cursor.run, state.tick);
            }
            // In the tick of a handoff, the old owner has moved the entity before it lets it go.
            if (entity.node == 0 || (was_held && !held->second.is_ghost)) {
                paths_[id].add(position, state.tick);
            } else if (has_positions) {
                const bool is_news = cursor.replay.continuous() && (!was_held || has_moved);
                sightings_.push_back({cursor.run, state.tick, id, entity.node, position, is_news});
            }
        }
    }

    void note_owner(EntityId id, const NodeRun& run, Tick tick) {
        TruePath& path = paths_[id];
        if (path.owner != nullptr && path.owned_at == tick) {
            // One sentence stands for a whole stretch.
            if (!path.doubled_at || tick - *path.doubled_at > frozen_after_) {
                verification_.failures.add(
                    fmt::format("Tick {}: entity {} has two owners, {} and {}.", tick, id,
                                node_in_words(path.owner->node), node_in_words(run.node)));
            }
            path.doubled_at = tick;
        }
        path.owner = &run;
        path.owned_at = tick;
    }

    void judge_sightings_before(Tick tick) {
        for (; !sightings_.empty() && sightings_.front().tick < tick; sightings_.pop_front()) {
            judge(sightings_.front());
        }
    }

    void judge(const Sighting& ghost) {
        const auto path = paths_.find(ghost.entity);
        const std::optional<Tick> true_at =
            path != paths_.end() ? path->second.last_at(ghost.position) : std::nullopt;
        const Tick age = true_at ? ghost.tick - std::min(ghost.tick, *true_at) : UINT64_MAX;
        const std::pair nodes(ghost.run->node.number, ghost.owner);
        if (age <= longest_delay_) {
            across_.ghost_moves += ghost.is_news ? 1 : 0;
        } else if (!has_owners_positions(ghost)) {
            unrecorded_[nodes].add(ghost.tick);
            return;
        } else if (ghost.is_news) {
            verification_.failures.add(fmt::format(
                "Tick {}: {} has the ghost of entity {} at ({}, {}, {}), where its owner, node {}, "
                "has not had it in the last {} s.",
                ghost.tick, node_in_words(ghost.run->node), ghost.entity, ghost.position.x,
                ghost.position.y, ghost.position.z, ghost.owner, longest_delay_s));
            return;
        }
        if (age > frozen_after_) {
            frozen_[nodes].add(ghost.tick);
        }
    }

    [[nodiscard]] bool has_owners_positions(const Sighting& ghost) const {
        const auto owner = std::ranges::find(nodes_, ghost.owner,
                                             [](const NodeRun& run) { return run.node.number; });
        const Tick last = ghost.tick + longest_lead_;
        const auto damage = damaged_at_.find(ghost.owner);
        return owner != nodes_.end() && (damage == damaged_at_.end() || damage->second >= last) &&
               is_exact(owner->recording, ghost.tick - std::min(ghost.tick, longest_delay_), last);
    }

    void forget_before(Tick tick) {
        for (auto& [id, path] : paths_) {
            while (!path.places.empty() && path.places.front().last_tick < tick) {
                path.places.pop_front();
            }
        }
        std::erase_if(paths_, [](const auto& entry) { return entry.second.places.empty(); });
    }

    void report_unjudged() {
        const auto report = [&](const SpansByNodes& spans, std::string_view what) {
            for (const auto& [nodes, span] : spans) {
                verification_.unjudged.add(fmt::format(
                    "Between ticks {} and {}, some of node {}'s ghosts from node {} {}.",
                    span.first, span.last, nodes.first, nodes.second, what));
            }
        };
        report(frozen_,
               "were over a second behind, as they are while the bus is down or their owner has "
               "stalled or died");
        report(
            unrecorded_,
            "could not be checked: that node's recording is missing, thinned or cut short there");
    }

    const NodeRuns& nodes_;
    Verification& verification_;
    Verification::Across& across_;
    std::vector<NodeCursor> cursors_;
    TickSpan extent_;
    /// The limits above, in ticks.
    Tick longest_delay_ = 1;
    Tick longest_lead_ = 1;
    Tick frozen_after_ = 1;

    std::unordered_map<EntityId, TruePath> paths_;
    /// Those of the last `longest_lead_` ticks, which wait for any owner that is ahead.
    std::deque<Sighting> sightings_;
    std::map<std::uint32_t, Tick> damaged_at_;
    /// By the node that held the ghosts, and then their owner.
    SpansByNodes frozen_;
    SpansByNodes unrecorded_;
};

}  // namespace

void cross_check(const NodeRuns& nodes, Verification& verification, const Progress& progress) {
    CrossCheck(nodes, verification).run(progress);
}

}  // namespace ambit::inspector
