#pragma once

#include "server/base/assert.hpp"
#include "server/spatial/interest/roster.hpp"
#include "server/spatial/interest/slot_set.hpp"
#include "server/spatial/interest/tree_options.hpp"
#include "server/spatial/tree/cell_tree.hpp"

#include <ambit/spatial/interest.hpp>

#include <map>
#include <unordered_map>

// The data behind `Interest`. What a step reads for every entity or observer is in narrow arrays of
// its own, indexed by slot; the rest is in records that only unusual pairs reach.

namespace ambit::spatial {

/// Lists of slots by some key, each in the order of adding.
template <class Key>
class SlotLists {
public:
    void add(Key key, Slot slot) { lists_[key].push_back(slot); }

    void remove(Key key, Slot slot) {
        const auto list = lists_.find(key);
        AMBIT_ASSERT(list != lists_.end());
        std::erase(list->second, slot);
        if (list->second.empty()) {
            lists_.erase(list);
        }
    }

    [[nodiscard]] std::span<const Slot> of(Key key) const {
        const auto list = lists_.find(key);
        return list == lists_.end() ? std::span<const Slot>() : list->second;
    }

    [[nodiscard]] bool empty() const { return lists_.empty(); }

private:
    std::unordered_map<Key, std::vector<Slot>> lists_;
};

struct Space {
    Space(TreeStorage& entity_storage, TreeStorage& observer_storage)
        : entities(entity_storage, entity_tree_options),
          ranged(entity_storage, {}),
          observers(observer_storage, observer_tree_options) {}

    /// The entities near a group of observers. `leaves` is scratch.
    void gather(const Neighbourhood& group, std::vector<Leaf>& leaves, Candidates& out) const {
        leaves.clear();
        entities.for_leaves(
            [&](const Box& box) { return gap_squared(box, group.box) <= group.largest_leave; },
            [&](Leaf leaf, const Box&) { leaves.push_back(leaf); });
        gather_candidates(leaves, group, out);
    }

    /// Moving points, for the entities that have neither a range nor a parent.
    CellTree entities;
    /// For each entity with a range, a box around all that it reached in this step.
    CellTree ranged;
    /// Moving points, for the observers that have one plain circle.
    CellTree observers;
    double sum_of_leave_radii = 0;
};

/// The rules of an entity that has other than the default ones.
struct RuleRecord {
    EntityRules rules;
    /// Kept for entities with a range, whose tree holds boxes instead.
    Vec2 stepped_position;
    Vec2 previous_position;
};

struct Entities {
    Roster roster;
    /// `nowhere` once removed.
    std::vector<Vec2> positions;
    std::vector<SlotSet> seen_by;
    /// An index into `records`, whose first is the default.
    std::vector<std::uint32_t> record_of;
    /// The layers of an entity that only layers and distance decide; 0 for any other.
    std::vector<Layers> plain_layers;
    std::vector<CellTree*> filed_in;

    std::vector<RuleRecord> records{1};
    std::vector<std::uint32_t> spare_records;
    std::vector<Slot> ranged;
    SlotLists<EntityId> children;
    SlotLists<SpaceId> always_in_space;
    SlotLists<GroupId> always_in_group;
    SlotLists<ObserverId> always_for_owner;

    [[nodiscard]] const EntityRules& rules(Slot slot) const {
        return records[record_of[slot]].rules;
    }
};

/// What a step needs of an observer for which a pair has crossed a ring.
struct alignas(32) Membership {
    SlotSet set;
    Layers layers = 0;
    Slot self = no_slot;
    std::uint32_t max_visible = 0;
    /// Where its `Recheck`s start, while it needs `Attention::some_pairs`.
    std::uint32_t first_recheck = 0;
};

struct Lingering {
    Slot entity = no_slot;
    std::uint32_t steps = 0;
};

struct ObserverRecord {
    ObserverRules rules;
    /// Null for an observer that is judged afresh in every step.
    Space* filed_in = nullptr;
    /// The leave radius that it was filed with.
    float filed_radius = 0;
    /// Members that walls hide, sorted by slot.
    std::vector<Lingering> lingering;
};

enum class Attention : std::uint8_t { none, some_pairs, every_pair };

struct Observers {
    Roster roster;
    /// The entity whose position is the viewpoint of a filed observer, or `no_slot`.
    std::vector<Slot> anchors;
    std::vector<Vec2> viewpoints;
    std::vector<Rings> rings;
    std::vector<Attention> attention;
    std::vector<Membership> memberships;
    std::vector<ObserverRecord> records;
    std::vector<Slot> unfiled;
    SlotLists<EntityId> with_self;
};

/// A pair that must be judged although it may have crossed no ring.
struct Recheck {
    Slot observer = no_slot;
    Slot entity = no_slot;
};

struct InterestIndex {
    InterestOptions options;
    SetPool set_pool;
    TreeStorage entity_storage;
    TreeStorage observer_storage;
    std::map<SpaceId, Space> spaces;
    Entities entities;
    Observers observers;
    /// Sorted by observer.
    std::vector<Recheck> rechecks;
    /// Scratch: entities whose pairs the ring test cannot vouch for in this step.
    std::vector<Slot> disturbed;
    std::vector<Slot> jumped_observers;
};

/// Closes the pairs of everything that was removed, and appends their leaves.
void close_removed(InterestIndex& index, std::vector<Change>& changes);

/// Brings the trees up to date with the caller's moves and edits, and works out which observers and
/// pairs need more than the ring test.
void refile(InterestIndex& index);

}  // namespace ambit::spatial
