#pragma once

#include "island.pb.h"
#include "rules.hpp"

#include <ambit/world/world.hpp>

namespace island {

/// A view of a player's `inventory` collection. A call that throws a `Refusal` changes nothing.
class Inventory {
public:
    Inventory(World& world, EntityId player) : world_(world), player_(player) {}

    /// Puts the item in the first free slot.
    void add(const Item& item);
    void move(std::uint32_t from, std::uint32_t to);
    void drop(std::uint32_t slot);

    void load(const Character& character);
    void save(Character& character) const;

private:
    [[nodiscard]] std::optional<Item> at(std::uint32_t slot) const;
    void put(std::uint32_t slot, const std::optional<Item>& item);

    World& world_;
    EntityId player_;
};

}  // namespace island
