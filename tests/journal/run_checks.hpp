#pragma once

#include "server/journal/files/run_folder.hpp"
#include "server/journal/log/log_reader.hpp"
#include "server/journal/recording/recording.hpp"
#include "tests/journal/sample_run.hpp"
#include "tests/support/temp_folder.hpp"

#include <gtest/gtest.h>

namespace ambit::test {

/// What `action` throws as bad input.
template <typename Action>
std::string refusal_of(Action action) {
    try {
        action();
    } catch (const std::invalid_argument& error) {
        return error.what();
    }
    return "nothing was thrown";
}

inline testing::AssertionResult mentions(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos
               ? testing::AssertionSuccess()
               : testing::AssertionFailure() << "no \"" << part << "\" in: " << text;
}

inline void write_file(const std::filesystem::path& file, std::string_view bytes) {
    std::ofstream(file, std::ios::binary) << bytes;
}

inline std::vector<std::string> log_lines(const std::filesystem::path& run) {
    std::vector<std::string> lines;
    journal::LogReader reader(run);
    while (const journal::LogEvent* event = reader.next()) {
        lines.emplace_back(event->line);
    }
    return lines;
}

/// Follows the log from a file on, and checks its sets against the truth after each tick that has
/// lines and a later one. Gives how many ticks that was.
inline int expect_true_log(const std::filesystem::path& folder, const SampleRun& run,
                           std::uint32_t part = 1) {
    using journal::EventKind;
    journal::LogReader reader(folder);
    reader.open_part(part);
    Sets sets;
    std::optional<Tick> last;
    int ticks = 0;
    while (const journal::LogEvent* event = reader.next()) {
        if (last && event->tick > *last && *last <= run.last_tick()) {
            Sets truth = run.truth(*last).sets;
            for (Sets* each : {&sets, &truth}) {
                std::erase_if(*each, [](const auto& entry) { return entry.second.empty(); });
            }
            EXPECT_EQ(sets, truth) << "at tick " << *last;
            ++ticks;
        }
        last = event->tick;
        if (event->kind == EventKind::gap) {
            sets.clear();
        } else if (event->kind == EventKind::set) {
            sets[*event->observer] = event->details.entities;
        } else if (event->is_change()) {
            const bool entered = event->kind == EventKind::enter;
            EXPECT_TRUE(journal::update_set(sets[*event->observer], event->entity, entered))
                << event->line;
        }
    }
    return ticks;
}

inline void expect_true_state(const journal::RunState& state, const SampleRun& run) {
    SampleRun::Truth found;
    for (const auto& [id, observer] : state.observers) {
        found.sets[id] = observer.set;
        EXPECT_EQ(state.client_id_of(id), std::to_string(1000 + id));
    }
    for (const auto& [id, entity] : state.entities) {
        found.positions[id] = {entity.position, entity.z};
        EXPECT_TRUE(entity.look && entity.look->kind == (id % 2 == 0 ? "scout" : "guard")) << id;
    }
    for (const auto& [space, share] : state.shares) {
        found.sources[space] = share->source;
    }
    EXPECT_EQ(found.sources, run.truth(state.tick).sources) << "at tick " << state.tick;
    EXPECT_EQ(found.sets, run.truth(state.tick).sets) << "at tick " << state.tick;
    EXPECT_TRUE(found.positions == run.truth(state.tick).positions) << "at tick " << state.tick;
    EXPECT_EQ(state.clients.size(), state.observers.size());
    EXPECT_EQ(state.time, time_of(state.tick));
}

/// Checks every recorded tick against the truth, and gives how many there were.
inline int expect_true_recording(const journal::Recording& recording, const SampleRun& run) {
    int ticks = 0;
    for (journal::Replay replay(recording); replay.next(); ++ticks) {
        expect_true_state(replay.state(), run);
    }
    return ticks;
}

}  // namespace ambit::test
