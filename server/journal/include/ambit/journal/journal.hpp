#pragma once

#include <ambit/journal/records.hpp>
#include <ambit/spatial/interest.hpp>
#include <ambit/spatial/walls.hpp>

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ambit {

/// A megabyte is 1,000,000 bytes.
struct JournalOptions {
    /// Each run gets a subfolder. The caps cover all the runs in it, and the oldest files go first.
    std::filesystem::path dir = "logs";
    /// Names the subfolder. By default, the present.
    std::optional<UtcTime> started;

    bool log = true;
    double max_file_mb = 256;
    double max_total_mb = 2000;
    /// If not empty, the log leaves out every other observer. The recording is never filtered.
    std::vector<ObserverId> log_observers;
    /// If not empty, which of enter, leave, set, join, quit, shot and clock the log holds.
    std::vector<std::string> log_events;

    bool recording = true;
    double recording_max_total_mb = 2000;

    /// How much may wait for the disk. Past it, ticks are skipped and the files say so.
    double max_queue_mb = 8;

    /// What the files say of the run.
    double tick_rate = 30;
    Radii radii;
    Box bounds;
    std::string settings_toml;
};

struct JournalStatus {
    /// Stretches of ticks that were skipped because the disk was behind, and the ticks in them.
    std::uint64_t gaps = 0;
    std::uint64_t skipped_ticks = 0;
    /// Written since the start; for the log, before compression.
    std::uint64_t log_bytes = 0;
    std::uint64_t recording_bytes = 0;
    std::uint64_t write_errors = 0;
    std::string last_error;
    /// How long a run each cap holds at the rate of about the last minute. Empty for what is off,
    /// and in the first seconds.
    std::optional<double> log_hours;
    std::optional<double> recording_hours;
};

/// Writes the interest log and the recording of a run, on a thread of its own.
///
/// Tell it what happens during a tick, then call `end_tick`. `status` and `folder` may be called
/// from any thread, and all else from one. Only `flush` and `close` wait for the disk: a slow or
/// full one costs lines, which a `gap` accounts for. Text may be any bytes.
class Journal {
public:
    /// Throws std::invalid_argument for a bad option or a folder that cannot be written.
    explicit Journal(JournalOptions options = {});
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;
    ~Journal();

    /// Says whose an observer is, until `quit`.
    void join(ObserverId observer, std::string_view client_id, std::string_view name = {});
    void quit(ObserverId observer, std::string_view reason);

    /// Says what an entity of the index looks like, until it is removed. Its team is the group in
    /// its rules.
    void describe(EntityId entity, std::string_view kind, float radius);
    void describe(EntityId entity, std::string_view kind, std::span<const Hitbox> hitboxes);

    void shot(ShotRecord shot);
    /// About once a second for each client.
    void link(const LinkRecord& link);
    /// In each tick that the entity is in the set, and overdue at the client.
    void undelivered(ObserverId observer, EntityId entity, Holdup holdup);

    /// The walls in the index's options at the first `end_tick` need no call.
    void wall_added(WallId id, const Wall& wall);
    void wall_removed(WallId id);

    /// How long a phase of the tick took, and what the tick sent, for the inspector's charts.
    void phase(std::string_view name, float ms);
    void sent(std::uint64_t bytes);

    /// Call once after every `step`, before the index is edited again. Throws
    /// std::invalid_argument unless ticks rise.
    void end_tick(Tick tick, UtcTime time, const Interest& interest);

    /// Waits until every tick so far is in the files. A loop that runs faster than real time calls
    /// this now and then, to avoid gaps.
    void flush();
    /// Closes open sets with leaves, writes `stop` and finishes the files. Later calls do nothing.
    void close();

    [[nodiscard]] JournalStatus status() const;
    /// The run's own folder; empty if neither file is written.
    [[nodiscard]] const std::filesystem::path& folder() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ambit
