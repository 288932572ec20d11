#include "server/inventory.hpp"

#include "server/refusal.hpp"

namespace island {
namespace {

constexpr std::uint32_t tallest_stack = 999;

}  // namespace

void Inventory::add(const Item& item) {
    for (std::uint32_t slot = 0; slot < inventory_slots; ++slot) {
        if (!at(slot)) {
            put(slot, item);
            return;
        }
    }
    throw Refusal("Your inventory is full.");
}

void Inventory::move(std::uint32_t from, std::uint32_t to) {
    std::optional<Item> moved = at(from);
    std::optional<Item> displaced = at(to);
    refuse_if(!moved, "That slot is empty.");
    refuse_if(to >= inventory_slots, "There is no such slot.");
    refuse_if(to == from, "It is already there.");
    if (displaced && displaced->name() == moved->name()) {
        moved->set_count(moved->count() + displaced->count());
        refuse_if(moved->count() > tallest_stack, "That stack is full.");
        displaced.reset();
    }
    put(from, displaced);
    put(to, moved);
}

void Inventory::drop(std::uint32_t slot) {
    refuse_if(!at(slot), "That slot is empty.");
    put(slot, std::nullopt);
}

void Inventory::load(const Character& character) {
    for (std::uint32_t slot = 0; slot < inventory_slots; ++slot) {
        if (character.inventory().contains(slot)) {
            put(slot, character.inventory().at(slot));
        }
    }
}

void Inventory::save(Character& character) const {
    for (std::uint32_t slot = 0; slot < inventory_slots; ++slot) {
        if (const std::optional<Item> item = at(slot)) {
            (*character.mutable_inventory())[slot] = *item;
        }
    }
}

std::optional<Item> Inventory::at(std::uint32_t slot) const {
    const Entries& entries = world_.entries(player_, "inventory");
    const auto found = entries.find(slot);
    return found != entries.end() ? found->second.as<Item>() : std::nullopt;
}

void Inventory::put(std::uint32_t slot, const std::optional<Item>& item) {
    if (item) {
        world_.set_entry(player_, "inventory", slot, *item);
    } else {
        world_.erase_entry(player_, "inventory", slot);
    }
}

}  // namespace island
