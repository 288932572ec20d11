#pragma once

#include "bots/dice.hpp"
#include "bots/senses.hpp"

// What a bot does now and then, whatever its errand.

namespace island {

void shoot_at_monsters(Client& client, Bow& bow, Controls& controls);
void sort_inventory(Client& client, Dice& dice);
void chatter(Client& client, Dice& dice);

}  // namespace island
