#pragma once

#include <cstdint>

namespace ambit {
class SettingTable;
}

namespace ambit::arena {

struct ArenaSettings {
    bool height = false;
    bool damage = true;
    bool friendly_fire = false;
    std::uint32_t teams = 2;
    float health = 100;
    double respawn_s = 3;

    struct Rifle {
        float damage = 25;
        double interval_s = 0.2;
        float range = 40;
        float head_damage = 50;
    } rifle;

    struct Rocket {
        float damage = 80;
        double interval_s = 1;
        float range = 60;
        float speed = 25;
        float blast_radius = 4;
    } rocket;

    struct Melee {
        float damage = 50;
        double interval_s = 0.5;
        float range = 2;
        float arc_degrees = 90;
    } melee;

    void bind(SettingTable& table);
};

}  // namespace ambit::arena
