#pragma once

#include "server/journal/run_state.hpp"

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>

namespace ambit::journal {

/// A few seconds of a recording, which can be read alone.
struct BlockInfo {
    Tick first_tick = 0;
    Tick last_tick = 0;
    UtcTime first_time;
    UtcTime last_time;
    /// Whether it starts where the block before it ended. Not so after a gap, or for the first.
    bool continues = false;
    /// Whether it holds the first step of the index, before which every set was empty.
    bool starts_run = false;
    /// Whether it has positions, headings, values and rules only for some of its ticks.
    bool is_thinned = false;
};

struct PairHistory {
    /// The last enter or leave, if there was one since `known_since`.
    std::optional<Change> change;
    Tick tick = 0;
    UtcTime time;
    /// With no change, the first tick of the unbroken stretch that was searched.
    Tick known_since = 0;
};

struct RecordedShot {
    Tick tick = 0;
    UtcTime time;
    ShotRecord shot;
};

/// A client's stay, from its join to its quit, as far as it is recorded.
struct Visit {
    ObserverId observer = 0;
    std::string client_id;
    std::string name;
    Tick first_tick = 0;
    Tick last_tick = 0;
    /// Set if it began with a handoff from another node.
    std::optional<Frame::Handoff> arrival;
};

/// Reads the recording of a run that has stopped, was killed or is still going, in this process or
/// another. The writer is at most a fifth of a second ahead of its files, and never waits for a
/// reader. One thread at a time may use a recording and its replays.
///
/// A file that ends early is read as far as it is whole. A damaged record throws
/// std::invalid_argument from the call that meets it. So does a file that cannot be opened, such as
/// one of a newer format, if no other can.
class Recording {
public:
    /// No record is unpacked to more than this.
    static constexpr std::size_t default_record_limit = std::size_t{256} << 20;

    /// Opens a run's own folder (see `find_run`), which may hold no recording yet.
    explicit Recording(const std::filesystem::path& run_folder);
    /// Opens one file of a run, and trusts it on whether it follows the file before.
    static Recording from_file(const std::filesystem::path& file);
    /// Opens the bytes of one file.
    static Recording from_bytes(std::string bytes, std::size_t record_limit = default_record_limit);
    Recording(Recording&&) noexcept;
    Recording& operator=(Recording&&) noexcept;
    ~Recording();

    /// Takes in what has been written or deleted since; cheap enough for every frame of a viewer.
    void refresh();

    /// In order of tick; valid until `refresh`.
    [[nodiscard]] std::span<const BlockInfo> blocks() const;
    [[nodiscard]] bool empty() const { return blocks().empty(); }
    /// These three need a recording that is not empty.
    [[nodiscard]] const RunInfo& info() const;
    [[nodiscard]] Tick first_tick() const { return blocks().front().first_tick; }
    [[nodiscard]] Tick last_tick() const { return blocks().back().last_tick; }
    /// As it was when the last file began. Null for a server alone, and for an empty recording.
    [[nodiscard]] std::shared_ptr<const ClusterRecord> cluster() const;
    /// Whether the run ended cleanly.
    [[nodiscard]] bool stopped() const;
    /// A sentence for each place where damage hides blocks. Those after it are still read.
    [[nodiscard]] std::vector<std::string> damage() const;
    /// Throws if the roster or the filter of one of `blocks` is damaged, which no replay would
    /// find.
    void check_indexes(std::size_t index) const;

    /// The last tick at or before a time; empty if the time is over a second from any recorded.
    [[nodiscard]] std::optional<Tick> tick_at(UtcTime time) const;
    /// Worked out from the ends of its block, so a stall in that block can put it out. Empty if the
    /// tick is not recorded.
    [[nodiscard]] std::optional<UtcTime> time_at(Tick tick) const;
    /// The visits that `wanted` picks by a client's id and name, in order of their starts. It reads
    /// a few hundred bytes of each block, and steps over any that is damaged.
    [[nodiscard]] std::vector<Visit> visits(
        const std::function<bool(const std::string& id, const std::string& name)>& wanted) const;
    [[nodiscard]] std::optional<RecordedShot> find_shot(std::uint64_t id) const;
    /// Calls `visit` with the changes, shots and events of each tick from `first` to `last`, until
    /// it gives false. That is much quicker than a replay.
    void for_events(Tick first, Tick last, const std::function<bool(const Frame&)>& visit) const;
    /// Looks back from a tick, and unpacks only the blocks whose filters hold the pair. Damage in
    /// an earlier block ends the search.
    [[nodiscard]] PairHistory history_of(ObserverId observer, EntityId entity, Tick tick) const;

private:
    friend class Replay;
    struct State;
    explicit Recording(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

/// A place in a recording, which must outlive it. It stays valid across `Recording::refresh`.
class Replay {
public:
    explicit Replay(const Recording& recording);
    Replay(Replay&&) noexcept;
    Replay& operator=(Replay&&) noexcept;
    ~Replay();

    /// Goes to a tick, at the cost of at most one block, and of just the ticks between for a short
    /// step forward. If that tick is not recorded it gives false, and stays or stops nearby.
    bool seek(Tick tick);
    /// Has the state that one of `Recording::blocks` opens with, and `next` go to its first tick.
    void stand_before(std::size_t block);
    /// Goes to the next recorded tick, which at first is the earliest. False at the end, until a
    /// refresh finds more.
    bool next();

    /// The world at the end of the tick, and what happened in it.
    [[nodiscard]] const RunState& state() const;
    [[nodiscard]] const Frame& frame() const;
    /// Whether the last `next` followed on from the tick before, so that `frame()` is all that
    /// changed. Not so after a gap. The first tick of a run follows on from an empty world.
    [[nodiscard]] bool continuous() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ambit::journal
