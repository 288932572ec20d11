#pragma once

#include "server/journal/run_state.hpp"

#include <string_view>

namespace ambit::journal {

/// Empty if the caller does not know which entities moved.
using KnownMoves = std::optional<std::span<const Placement>>;

/// The part of the journal that runs on the tick's thread. It gathers a tick into a batch, and
/// remembers what the index does not, so that it can give the whole state again after a gap.
class Collector {
public:
    explicit Collector(RunInfo info) : info_(std::move(info)) {}

    /// The open tick, for events that leave no state behind.
    Frame& frame() { return batch_.frame; }

    void join(ObserverId observer, std::string_view client_id, std::string_view name);
    void quit(ObserverId observer, std::string_view reason);
    void describe(EntityId entity, std::string_view kind, std::span<const Hitbox> hitboxes);
    void describe3(EntityId entity, std::string_view kind, std::span<const Hitbox3> hitboxes);

    void cluster(ClusterRecord cluster);
    void revise_info(Radii radii, std::string settings_toml);

    /// Ends the tick. The caller takes the batch's contents, and leaves an empty one.
    Batch& finish(Tick tick, UtcTime time, const Interest& interest, KnownMoves moves = {});
    /// Ends the tick and drops it. The first tick is never dropped.
    void skip(Tick tick, const Interest& interest);

    /// The ticks dropped since the last batch.
    [[nodiscard]] const std::optional<Gap>& gap() const { return gap_; }

private:
    /// What the game has said of an entity.
    struct Details {
        std::shared_ptr<const Look> look;
        std::optional<Heading> heading;
        Values values;
        std::uint32_t node = 0;
    };

    /// Null if the index has no such entity.
    Details* details_of(EntityId entity, const Interest& interest);
    /// Returns the look, now first among the recent ones.
    std::shared_ptr<const Look> add_look(Look look);
    void begin_run(const Interest& interest);
    void adopt(const Walls& walls);
    void remember(const Interest& interest);
    void remember_owners(const Interest& interest);
    void add_inherited(const Interest& interest);
    void add_edits(const Interest& interest);
    void add_moves(const Interest& interest, KnownMoves moves);
    void find_moves(const Interest& interest);
    void add_everything(const Interest& interest, Frame& frame);
    /// The open tick, with nothing in it but the walls, the shares and the cluster.
    Frame walls_snapshot();
    Frame snapshot(const Interest& interest);

    RunInfo info_;
    bool started_ = false;
    Batch batch_;
    std::optional<Gap> gap_;

    std::vector<Placement> placements_;
    std::vector<Placement> last_placements_;
    std::vector<EntityId> sorted_removals_;
    std::vector<std::shared_ptr<const Look>> recent_looks_;
    std::unordered_map<EntityId, Details> details_;
    std::map<ObserverId, Frame::Presence> clients_;
    WallMap walls_;
    ShareMap shares_;
    std::shared_ptr<const ClusterRecord> cluster_;
};

}  // namespace ambit::journal
