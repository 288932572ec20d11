// The `trace` command of accept.sh on the C++ library, whose result each binding must give.

#include <ambit/spatial/interest.hpp>

#include <fstream>
#include <iostream>
#include <map>
#include <string>

using namespace ambit;

int main(int argc, char** argv) {
    const std::vector<std::string> arguments(argv, argv + argc);
    std::ifstream file(arguments.at(2));
    std::map<std::uint64_t, std::map<EntityId, Vec2>> ticks;
    file.ignore(100, '\n');
    std::uint64_t tick = 0;
    EntityId id = 0;
    Vec2 position;
    for (char comma = 0;
         file >> tick >> comma >> id >> comma >> position.x >> comma >> position.y;) {
        ticks[tick][id] = position;
    }

    const Radii radii{std::stof(arguments.at(3)), std::stof(arguments.at(4))};
    Interest interest;
    std::vector<ObserverId> present;
    for (const auto& [now, rows] : ticks) {
        interest.observers(present);
        for (const ObserverId walker : present) {
            if (!rows.contains(walker)) {
                require(interest.remove_entity(walker));
                require(interest.remove_observer(walker));
            }
        }
        for (const auto& [walker, place] : rows) {
            if (interest.move_entity(walker, place) == Status::ok) {
                continue;
            }
            ObserverRules rules = ObserverRules::around(walker, radii);
            View& view = rules.views[0];
            view.shape = arguments.at(5) == "cone" ? ViewShape::cone : ViewShape::circle;
            view.facing = {static_cast<float>(walker % 7) - 3,
                           static_cast<float>(walker % 5) - 2.5F};
            view.enter_angle = 0.5F + static_cast<float>(walker % 16) / 16;
            view.leave_angle = view.enter_angle + 0.125F;
            require(interest.add_entity(walker, place));
            require(interest.add_observer(walker, rules));
        }
        for (const Change& change : interest.step()) {
            std::cout << (change.entered ? "enter " : "leave ") << now << ' ' << change.observer
                      << ' ' << change.entity << '\n';
        }
    }
}
