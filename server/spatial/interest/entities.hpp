#pragma once

#include "server/base/prefetch.hpp"
#include "server/spatial/interest/roster.hpp"
#include "server/spatial/interest/slot_lists.hpp"
#include "server/spatial/tree/chunk.hpp"

#include <ambit/spatial/interest_rules.hpp>

namespace ambit::spatial {

/// The entities as the caller has left them, in arrays indexed by slot.
class Entities {
public:
    /// These check their arguments, as the calls of `Interest` do.
    Status add(EntityId entity, Vec2 position, const EntityRules& rules);
    Status move(std::span<const EntityId> entities, std::span<const Vec2> to,
                std::span<const float> heights);
    Status set_rules(Slot slot, const EntityRules& rules);
    Status set_height(Slot slot, float z);
    void remove(Slot slot);

    void move(Slot slot, Vec2 position) {
        if (std::exchange(positions[slot], position) != position) {
            touches_[slot] = Touch::touched;
        }
    }

    /// Whether it has moved or been edited since the last step.
    [[nodiscard]] bool is_touched(Slot slot) const { return touches_[slot] == Touch::touched; }
    [[nodiscard]] const EntityRules& rules(Slot slot) const { return rules_[rules_of_[slot]]; }
    /// Whether any entity can be in a set without counting against its cap.
    [[nodiscard]] bool are_any_exempt() const {
        return !(children.empty() && always_in_space.empty() && always_in_group.empty() &&
                 always_for_owner.empty());
    }
    /// Whether it has the default rules.
    [[nodiscard]] bool is_ordinary(Slot slot) const { return rules_of_[slot] == 0; }
    [[nodiscard]] float height(Slot slot) const {
        return slot < heights_.size() ? heights_[slot] : 0;
    }

    /// Starts fetching the entity's id and rules.
    void prefetch(Slot slot) const {
        prefetch_line(&roster.id_of(slot));
        prefetch_line(&rules_of_[slot]);
    }

    void end_step();

    Roster roster;
    /// `nowhere` once removed.
    std::vector<Vec2> positions;
    /// By the parent's id.
    SlotLists children;
    /// Entities with an `always_for`, by what an observer must have to be in that audience.
    SlotLists always_in_space;
    SlotLists always_in_group;
    SlotLists always_for_owner;

private:
    /// Not a plain byte, since a store to one of those would make a loop reload every pointer.
    enum class Touch : std::uint8_t { untouched, touched };

    [[nodiscard]] Status check(EntityId entity, const EntityRules& rules) const;
    [[nodiscard]] bool is_ancestor(EntityId entity, EntityId descendant) const;
    void assign_rules(Slot slot, EntityRules rules);

    std::vector<Touch> touches_;
    /// Empty in a flat world.
    std::vector<float> heights_;
    /// An index into `rules_`, whose first element is the default that most entities share.
    std::vector<std::uint32_t> rules_of_;
    std::vector<EntityRules> rules_{1};
    std::vector<std::uint32_t> spare_rules_;
    /// The slots of the last call that moved many, which the next is likely to repeat.
    std::vector<Slot> last_moved_;
};

}  // namespace ambit::spatial
