#pragma once

#include "server/spatial/interest/entities.hpp"
#include "server/spatial/interest/observers.hpp"
#include "server/spatial/interest/tree_options.hpp"
#include "server/spatial/tree/cell_tree.hpp"

#include <map>

namespace ambit::spatial {

/// The quadtrees that hold the entities that a view can find. Entities share a tree if one search
/// and one loop can serve them all.
class EntityTrees {
public:
    struct Kind {
        static constexpr int no_range = std::numeric_limits<int>::min();

        SpaceId space = 0;
        /// The binary exponent of the range, so that a tower does not widen the search for mines.
        int range_exponent = no_range;
        /// Whether the entities have an `only_for`.
        bool restricted = false;

        friend auto operator<=>(const Kind&, const Kind&) = default;
    };

    struct Tree {
        Tree(const Kind& of, TreeStorage& storage)
            : kind(of), points(storage, entity_tree_options) {}

        [[nodiscard]] bool is_ranged() const { return kind.range_exponent != Kind::no_range; }

        Kind kind;
        CellTree points;
        /// No entity's range is longer.
        float longest_range = 0;
    };

    /// A step calls these in order. `begin_upkeep` returns how many batches of nodes there are to
    /// move, and those may be moved at once.
    std::size_t begin_upkeep(const Entities& entities, const Observers& observers);
    void move_batch(std::size_t batch, const Entities& entities, std::vector<Slot>& strays);
    void end_upkeep(const Entities& entities, const Observers& observers,
                    std::span<const Slot> strays);

    /// An entity's lane in its chunk, and the entity in that chunk's first lane. One that is in no
    /// tree is its own first.
    struct Lane {
        Slot first = no_slot;
        std::uint32_t lane = 0;
    };

    [[nodiscard]] Lane lane_of(Slot slot) const {
        if (slot >= filed_in_.size() || filed_in_[slot] == nullptr) {
            return {slot, 0};
        }
        const auto [node, index] = storage_.places[slot];
        return {filed_in_[slot]->leaf_of(node).chunks[index / Chunk::lanes].slot[0],
                index % Chunk::lanes};
    }

    template <class Visit>
    void for_trees_in(SpaceId space, Visit visit) const {
        for (auto at = trees_.lower_bound({space}); at != trees_.end() && at->first.space == space;
             ++at) {
            visit(at->second);
        }
    }

private:
    struct Batch {
        CellTree* points;
        std::uint32_t first_node;
        std::uint32_t end_node;
    };

    void file(const Entities& entities, const Observers& observers, Slot slot);

    TreeStorage storage_;
    std::map<Kind, Tree> trees_;
    /// By slot; null for an entity that is in none.
    std::vector<CellTree*> filed_in_;
    std::vector<Batch> batches_;
};

}  // namespace ambit::spatial
