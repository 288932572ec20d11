#pragma once

#include "tests/journal/run_checks.hpp"

namespace ambit::test {

/// A run that a test arranges by hand. Observer 1 is client "77", with entity 1 at the origin.
class Scene : public testing::Test {
protected:
    Scene() {
        require(interest.add_entity(1, {}));
        require(interest.add_observer(1, ObserverRules::around(1)));
        journal.join(1, "77", "first");
    }

    void step(int ticks = 1) {
        for (; ticks > 0; --ticks, ++tick) {
            interest.step();
            journal.end_tick(tick, time_of(tick), interest);
        }
        journal.flush();
    }

    TempFolder temp;
    Walls walls;
    /// The game's filter refuses entity 13.
    Interest interest{{[](ObserverId, EntityId entity) { return entity != 13; }, &walls, 3}};
    Journal journal{options_in(temp.path())};
    Tick tick = 0;
};

}  // namespace ambit::test
