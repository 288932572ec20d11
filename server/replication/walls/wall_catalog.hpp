#pragma once

#include "proto/codec/id_runs.hpp"
#include "server/world/news.hpp"

#include <map>
#include <mutex>

namespace ambit::replication {

/// The ids of some walls. Clients that hold the same walls mostly share one.
using WallSet = std::shared_ptr<const codec::IdRuns>;

/// Which walls each space has, and the messages that take a client from any set of walls to those.
/// A wall never changes, so its id is all that a client's state needs to hold.
class WallCatalog {
public:
    /// A message of about two datagrams, so that a door never waits long behind one.
    struct Step {
        std::string message;
        /// What a client holds once it has read it.
        WallSet held;
    };

    /// `walls` must outlive it.
    explicit WallCatalog(const Walls& walls);

    void update(const world::News& news);
    /// Rises whenever a wall is added or removed.
    [[nodiscard]] std::uint64_t version() const { return version_; }

    /// Never null.
    [[nodiscard]] const WallSet& walls_of(SpaceId space) const;
    [[nodiscard]] const WallSet& no_walls() const { return no_walls_; }

    /// The message that tells a client of a space with a map of its own; empty for any other.
    [[nodiscard]] std::string_view introduction_to(SpaceId space) const;

    /// The next step from `held` toward the space's walls: removals first, and then the newest
    /// walls. `as_batch` chooses the form on the wire. Workers may call it at once.
    [[nodiscard]] std::shared_ptr<const Step> step_from(const WallSet& held, SpaceId space,
                                                        bool as_batch) const;

private:
    /// What the remembered steps may take, before all are forgotten.
    static constexpr std::size_t max_remembered_bytes = 32 << 20;

    struct Opened {
        std::string introduction;
        WallId shift = 0;
    };

    void open(const world::News::OpenedSpace& opened);

    const Walls& walls_;
    std::uint64_t version_ = 0;
    WallSet no_walls_ = std::make_shared<const codec::IdRuns>();
    std::map<SpaceId, WallSet> spaces_;
    std::map<SpaceId, Opened> opened_;

    /// Each step is encoded for the first client that needs it, until its space changes.
    mutable std::map<SpaceId, std::map<std::pair<WallSet, bool>, std::shared_ptr<const Step>>>
        steps_;
    mutable std::size_t remembered_bytes_ = 0;
    mutable std::mutex steps_mutex_;
};

}  // namespace ambit::replication
