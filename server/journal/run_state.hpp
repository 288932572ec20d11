#pragma once

#include "server/journal/frame.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace ambit::journal {

using WallMap = std::map<WallId, std::shared_ptr<const Wall>>;
using ShareMap = std::map<SpaceId, std::shared_ptr<const Share>>;

/// The world at the end of a tick. The writer keeps one to open files and blocks with, and a reader
/// rebuilds the same one.
struct RunState {
    struct Entity {
        Vec2 position;
        EntityRules rules;
        /// Null if it was never described.
        std::shared_ptr<const Look> look;
        float z = 0;
        /// Empty if none was recorded.
        std::optional<Heading> heading;
        Values values;
        /// For a ghost, the node that owns it; else 0.
        std::uint32_t node = 0;
    };
    struct Observer {
        /// Sorted.
        std::vector<EntityId> set;
        ObserverRules rules;
    };
    struct Client {
        std::string client_id;
        std::string name;
        std::optional<LinkRecord> link;
    };

    Tick tick = 0;
    UtcTime time;
    std::unordered_map<EntityId, Entity> entities;
    std::unordered_map<ObserverId, Observer> observers;
    std::unordered_map<ObserverId, Client> clients;
    WallMap walls;
    ShareMap shares;
    /// The tick that positions, headings, values and rules are from. It is behind `tick` only in a
    /// thinned part of a recording.
    Tick sampled_tick = 0;
    /// Null for a server that runs alone.
    std::shared_ptr<const ClusterRecord> cluster;

    /// Takes any frame: what it says of an unknown id is ignored.
    void apply(const Frame& frame);
    /// The frame that turns an empty state into this one, in order of id.
    [[nodiscard]] Frame snapshot() const;

    [[nodiscard]] bool sees(ObserverId observer, EntityId entity) const;
    /// Empty if the observer has no client.
    [[nodiscard]] std::string client_id_of(ObserverId observer) const;
    [[nodiscard]] std::optional<LinkRecord> link_of(ObserverId observer) const;
    /// Null if the space shares no walls.
    [[nodiscard]] const Share* share_of(SpaceId space) const;
    /// The space's own walls and those that it shares, in order of id.
    [[nodiscard]] std::vector<std::shared_ptr<const Wall>> walls_in(SpaceId space) const;
};

/// For walls and for shares: an edit is a key, and its new value or null.
template <typename Edit, typename Table>
void apply_edits(const std::vector<Edit>& edits, Table& table) {
    for (const auto& [key, value] : edits) {
        if (value) {
            table[key] = value;
        } else {
            table.erase(key);
        }
    }
}

/// Puts an entity into a sorted set or takes it out; false if that changed nothing.
bool update_set(std::vector<EntityId>& set, EntityId entity, bool entered);

/// A table's keys in order, since no output may depend on a hash table's own.
template <typename Table>
std::vector<std::uint64_t> sorted_ids(const Table& table) {
    std::vector<std::uint64_t> ids;
    ids.reserve(table.size());
    for (const auto& entry : table) {
        ids.push_back(entry.first);
    }
    std::ranges::sort(ids);
    return ids;
}

}  // namespace ambit::journal
