#pragma once

#include "server/world/read_only_world.hpp"

#include <ambit/spatial/quadtree.hpp>

namespace ambit::world {

/// Answers a game's questions about who is where, and who is seen. Each index is built when it is
/// first needed and kept from then on, so a game pays only for the questions that it asks.
class Nearby {
public:
    explicit Nearby(const ReadOnlyWorld& world) : world_(world) {}

    /// Call `remove` before an entity's space or layers change, and `add` after.
    void add(const Entity& entity);
    void remove(const Entity& entity);
    void move(const Entity& entity) {
        if (is_indexed(entity.kind)) {
            require(trees_.at(key_of(entity.space, entity.kind))
                        .move(entity.id, entity.motion.position));
        }
    }
    /// Call after each interest step.
    void count_viewers(std::span<const Change> changes);

    [[nodiscard]] std::vector<EntityId> find(const Circle& circle, SpaceId space,
                                             const Search& search, std::size_t most);
    /// In order of id.
    [[nodiscard]] std::vector<EntityId> all_in(SpaceId space);
    [[nodiscard]] bool is_in_a_set(Slot slot);

private:
    enum class Counting : std::uint8_t { off, wanted, on };

    static std::uint64_t key_of(SpaceId space, std::uint32_t kind) {
        return std::uint64_t{space} << 32 | kind;
    }
    [[nodiscard]] bool is_indexed(std::uint32_t kind) const {
        return kind < indexed_.size() && indexed_[kind];
    }
    /// Null if the space has none of that kind.
    const Quadtree* tree_of(SpaceId space, std::uint32_t kind);
    /// Gives at least the `most` nearest in the circle that pass the search, if it has so many.
    void find_first(const Quadtree& tree, const Circle& circle, const Search& search,
                    std::size_t most, std::vector<EntityId>& out) const;

    const ReadOnlyWorld& world_;
    std::vector<bool> indexed_;
    /// One for each kind in each space, so that a search for players does not wade through
    /// monsters.
    std::unordered_map<std::uint64_t, Quadtree> trees_;
    Counting counting_ = Counting::off;
    /// By slot, how many sets hold the entity.
    std::vector<std::int32_t> viewers_;
};

}  // namespace ambit::world
