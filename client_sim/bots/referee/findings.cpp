#include "client_sim/bots/referee/findings.hpp"

#include <fmt/format.h>

namespace ambit::sim {

void Findings::count(Fault fault, const Client& observer, EntityId target, float distance) {
    const char* what = "has a wrong property of";
    if (fault == Fault::ghost || fault == Fault::hidden) {
        ++ghosts;
        what = "is still shown";
    } else if (fault == Fault::missing) {
        ++missing;
        what = "is not shown";
    } else {
        ++wrong_properties;
    }
    last_wrong = std::max(last_wrong, observer.newest_tick());
    if (examples.size() < 5) {
        examples.push_back(fmt::format(
            "tick {}: observer {} {} entity {}, {}", observer.newest_tick(),
            observer.info().observer, what, target,
            std::isinf(distance) ? "which has left" : fmt::format("{:.1f} m away", distance)));
    }
}

}  // namespace ambit::sim
