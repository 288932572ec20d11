#include "bots/habits.hpp"

#include "island.pb.h"

namespace island {

void shoot_at_monsters(Client& client, Bow& bow, Controls& controls) {
    const std::optional<Sighting> monster = nearest(client, "monster");
    if (monster && monster->distance < arrow_range / 2 && is_way_clear(client, monster->position) &&
        bow.try_shoot(client.input_number(), client.surroundings().tick_seconds)) {
        controls.fire = 1;
        controls.aim = client.aim_at(monster->position, Blob::of(controls));
        client.launch("arrow", controls.aim);
    }
}

void sort_inventory(Client& client, Dice& dice) {
    const Replica* self = client.find(client.own()->entity);
    if (self == nullptr || self->entries("inventory").empty()) {
        return;
    }
    const Entries& items = self->entries("inventory");
    const auto slot = static_cast<std::uint32_t>(
        std::next(items.begin(), dice.below(items.size()))->first.number);
    if (dice.below(inventory_slots) < items.size()) {
        DropItem drop;
        drop.set_slot(slot);
        client.request(drop, [](const Reply&) {});
    } else {
        MoveItem move;
        move.set_from_slot(slot);
        move.set_to_slot(dice.below(inventory_slots));
        client.request(move, [](const Reply&) {});
    }
}

void chatter(Client& client, Dice& dice) {
    constexpr std::array lines{"Anyone for the dungeon?", "Mind the monsters.", "Fine weather."};
    Chat chat;
    chat.set_text(lines[dice.below(lines.size())]);
    std::ignore = client.send(chat);
}

}  // namespace island
