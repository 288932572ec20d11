// Interest inside a loop of your own: a player walks past a guard, a mine and a tower.

#include <ambit/spatial/interest.hpp>

#include <array>
#include <iostream>

int main() {
    using namespace ambit;
    enum : EntityId { player, guard, mine, tower };
    constexpr std::array names{"player", "guard", "mine", "tower"};
    constexpr ObserverId connection = 1;

    Interest interest;
    require(interest.add_entity(player, {0, 0}));
    require(interest.add_entity(guard, {100, 20}));
    require(interest.add_entity(mine, {150, 1}, {.range = Radii{3, 4}}));
    require(interest.add_entity(tower, {400, 0}, {.range = Radii{300, 330}}));
    require(interest.add_observer(connection, ObserverRules::around(player, {50, 55})));

    for (int tick = 0; tick < 1000; ++tick) {
        require(interest.move_entity(player, {0.2F * static_cast<float>(tick), 0}));
        if (tick == 745) {
            require(interest.remove_entity(mine));
        }
        // A server would send a spawn or a despawn for each change.
        for (const Change& change : interest.step()) {
            std::cout << "tick " << tick << ": the " << names.at(change.entity)
                      << (change.entered ? " enters, " : " leaves, ") << name_of(change.reason)
                      << '\n';
        }
    }

    const Explanation why = interest.explain(connection, guard).value();
    std::cout << "the guard is " << name_of(why.reason) << ": " << why.distance
              << " m away, with a radius of " << why.radius << " m\n";
}
