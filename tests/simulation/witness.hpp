#pragma once

#include <ambit/client/client.hpp>

#include <set>

namespace ambit::test {

/// What the simulation has done, written down as it does it, and never read back from replication.
struct Ledger {
    struct Thing {
        /// 0 for none, and for one that has had several.
        EntityId parent = 0;
        bool has_jumped = false;
        SpaceId space = 0;
        /// Set when it is despawned.
        std::optional<Vec2> last_position;
        double last_charge = 0;
    };

    std::map<EntityId, Thing> things;
    /// The walls that stand, and their spaces.
    std::map<WallId, SpaceId> walls;
    WallId last_wall = 0;
    /// How many walls each space that was ever opened has from its map.
    std::map<SpaceId, std::size_t> map_walls;
};

/// Holds one client to the first four guarantees of docs/delivery.md, in its callbacks.
///
/// Reliable events are numbered by their type. Each about an entity was sent just after that
/// entity's "health" was set to its number.
class Witness final : public Player {
public:
    explicit Witness(const Ledger& ledger) : ledger_(ledger) {}

    /// The server has put the client in this space at this tick.
    void note_space(Tick tick, SpaceId space);
    /// The client must get this event.
    void expect(std::uint32_t number) { expected_.insert(number); }
    [[nodiscard]] bool is_waiting() const { return !expected_.empty(); }

    /// The first guarantee that was broken, and how; or empty.
    [[nodiscard]] const std::string& complaint() const { return complaint_; }

    Blob input(Client& client) override;
    void on_enter(Client& client, const Replica& entity) override;
    void on_leave(Client& client, const Replica& entity, bool destroyed) override;
    void on_event(Client& client, const Event& event) override;
    void on_link(Client& client, LinkChange change) override;

private:
    void require(bool holds, int guarantee, const std::string& fault, std::uint64_t id);
    void check_last_state(const Replica& entity);
    [[nodiscard]] EntityId parent_of(EntityId entity) const;

    const Ledger& ledger_;
    std::string complaint_;
    std::set<EntityId> held_;
    std::set<std::uint32_t> expected_;
    std::uint32_t last_event_ = 0;
    std::set<SpaceId> visited_;
    /// By the tick of each change of space: that space, and the last wall that had been added.
    std::map<Tick, std::pair<SpaceId, WallId>> arrivals_;
    std::pair<SpaceId, std::uint32_t> walls_checked_at_{~SpaceId{0}, 0};
};

}  // namespace ambit::test
