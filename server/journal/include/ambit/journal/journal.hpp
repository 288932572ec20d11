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

/// In the `_mb` options, a megabyte is 1,000,000 bytes.
struct JournalOptions {
    /// Each run gets a subfolder of `dir`. The total size caps cover all the runs in `dir`, and the
    /// oldest files are deleted first.
    std::filesystem::path dir = "logs";
    /// The start time, which names the run's subfolder. By default, the current time.
    std::optional<UtcTime> started;

    bool log = true;
    double max_file_mb = 256;
    double max_total_mb = 2000;
    /// If not empty, only these observers are logged. The recording is never filtered.
    std::vector<ObserverId> log_observers;
    /// If not empty, only these events are logged. Choose from enter, leave, set, join, quit, shot
    /// and clock.
    std::vector<std::string> log_events;

    bool recording = true;
    double recording_max_total_mb = 2000;

    /// The most data that may be queued for writing. When the queue is full, ticks are skipped, and
    /// the files record the gap.
    double max_queue_mb = 8;

    /// `tick_rate`, `radii`, `bounds` and `settings_toml` describe the run in the files.
    double tick_rate = 30;
    Radii radii;
    Box bounds;
    std::string settings_toml;

    /// The share of `recording_max_total_mb` that is kept exact, above 0 and at most 1. Older files
    /// are thinned: they keep every shot, event and change to a set, but only two positions a
    /// second. At 1 nothing is thinned.
    double recording_exact_share = 1;
};

struct JournalStatus {
    /// A gap is a series of ticks that was skipped because the disk was behind or a write failed.
    /// `skipped_ticks` counts the ticks in all the gaps.
    std::uint64_t gaps = 0;
    std::uint64_t skipped_ticks = 0;
    /// Bytes written since the start of the run. `log_bytes` is measured before compression.
    std::uint64_t log_bytes = 0;
    std::uint64_t recording_bytes = 0;
    std::uint64_t write_errors = 0;
    std::string last_error;
    /// How many hours of log, and of recording, fit in their total size caps at the write rate of
    /// about the last minute. Empty if that output is off, and for the first few seconds.
    std::optional<double> log_hours;
    std::optional<double> recording_hours;
    /// How many of the recording's files have been thinned. Until one has, `recording_hours` does
    /// not allow for thinning.
    std::uint64_t thinned_files = 0;
};

/// Writes the interest log and the recording of a run, on a thread of its own.
///
/// Report what happens during a tick, then call `end_tick`. `status` and `folder` may be called
/// from any thread; make all other calls from one thread. Only `flush` and `close` wait for the
/// disk. If the disk is slow or full, data is dropped, and a `gap` entry says which ticks are
/// missing. Strings may hold any bytes.
class Journal {
public:
    /// Throws std::invalid_argument for a bad option or a folder that cannot be written.
    explicit Journal(JournalOptions options = {});
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;
    ~Journal();

    /// Records which client an observer belongs to, until `quit`.
    void join(ObserverId observer, std::string_view client_id, std::string_view name = {});
    void quit(ObserverId observer, std::string_view reason);

    /// Records an entity's kind and shape, which hold until it is removed from the `Interest`
    /// index. Its team is taken from `EntityRules::group`.
    void describe(EntityId entity, std::string_view kind, float radius);
    void describe(EntityId entity, std::string_view kind, std::span<const Hitbox> hitboxes);
    /// The same with height. An entity's own height is taken from `Interest::height_of`.
    void describe3(EntityId entity, std::string_view kind, std::span<const Hitbox3> hitboxes);

    /// Records which way an entity faces, to 1/4096 of a turn. It holds until the next call.
    void heading(EntityId entity, float radians);
    /// Records one of the game's own values for an entity, such as its health. It holds until the
    /// next call with that name; `std::nullopt` removes it. Throws std::invalid_argument for a name
    /// of over 512 bytes.
    void value(EntityId entity, std::string_view name, std::optional<RecordedValue> value);
    void event(EventRecord event);

    void shot(ShotRecord shot);
    /// Records the state of a connection. Call it about once a second for each client.
    void link(const LinkRecord& link);
    /// Call in each tick in which the entity is in the observer's set but is overdue at the client.
    void undelivered(ObserverId observer, EntityId entity, Holdup holdup);
    /// Call in each tick in which nothing at all reaches the observer's client.
    void outage(ObserverId observer, Outage outage);
    /// Logs what an operator asked for. `error` is empty if it was done.
    void command(std::string_view text, std::string_view error = {});

    /// Makes this the journal of one node of a cluster. Call it before the first `end_tick`, and
    /// whenever the nodes or the regions change.
    void cluster(ClusterRecord cluster);
    /// Records that the entity is a ghost: a copy of one that another node owns. 0, the default,
    /// means that it is this node's own. It holds until the next call, or the entity's removal.
    void owner(EntityId entity, std::uint32_t node);
    /// Records that an observer has moved between nodes. Both call it: the old one beside a `quit`
    /// with the reason "handoff", and the new one beside a `join`. `is_restored` says that it came
    /// from the checkpoint of a node that had died.
    void handoff(ObserverId observer, std::uint32_t from, std::uint32_t to, bool is_restored);

    /// Replaces the options of these names, for the files that are begun from now on.
    void settings_changed(Radii radii, std::string settings_toml);

    /// `wall_added` and `wall_removed` record changes to the walls. Those in
    /// `InterestOptions::walls` at the first `end_tick` are recorded automatically.
    void wall_added(WallId id, const Wall& wall);
    void wall_removed(WallId id);
    /// `walls_shared` and `walls_unshared` record `Walls::share` and `unshare`. Shares that exist
    /// at the first `end_tick` are recorded automatically too. `map_name` and `bounds` are
    /// optional, and tell the inspector what to call the space and how much of it to show.
    void walls_shared(SpaceId space, SpaceId source, std::string_view map_name = {},
                      const Box& bounds = {});
    void walls_unshared(SpaceId space);

    /// Records how long a phase of the tick took, for the inspector's charts.
    void phase(std::string_view name, float ms);
    /// Adds to the count of bytes sent in this tick, for the inspector's charts.
    void sent(std::uint64_t bytes);

    /// Call once after every `Interest::step`, before the index is edited again. Throws
    /// std::invalid_argument unless `tick` is greater than in the previous call.
    void end_tick(Tick tick, UtcTime time, const Interest& interest);
    /// The same, for a caller that knows what moved: `moves` has the present position of every
    /// entity in the index that has moved since the last call. That spares the journal from
    /// comparing every entity's position with its last one.
    void end_tick(Tick tick, UtcTime time, const Interest& interest,
                  std::span<const Placement> moves);
    /// Call in place of `end_tick` if the index has taken a step that the journal was not shown.
    /// The files record a gap, and go on from the next tick. Before the first tick it does nothing.
    void skip_tick(Tick tick, const Interest& interest);

    /// Waits until every tick so far is in the files. A loop that runs faster than real time calls
    /// this now and then, to avoid gaps.
    void flush();
    /// Logs a leave for each entity still in a set, writes the `stop` entry and finishes the files.
    /// Later calls do nothing.
    void close();

    [[nodiscard]] JournalStatus status() const;
    /// This run's subfolder; empty if both the log and the recording are off.
    [[nodiscard]] const std::filesystem::path& folder() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ambit
