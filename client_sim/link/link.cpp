#include "client_sim/link/link.hpp"

#include <stdexcept>
#include <string>

namespace ambit::sim {

void check_conditions(const LinkConditions& conditions) {
    const auto check = [](const char* name, double value, int most) {
        if (!(value >= 0 && value <= most)) {
            throw std::invalid_argument(std::string("a link's ") + name + " must be from 0 to " +
                                        std::to_string(most));
        }
    };
    check("round_trip_s", conditions.round_trip_s, 10);
    check("jitter_s", conditions.jitter_s, 10);
    check("loss", conditions.loss, 1);
    check("duplication", conditions.duplication, 1);
    check("bytes_per_second", conditions.bytes_per_second, 1'250'000'000);
    check("queue_s", conditions.queue_s, 10);
}

void DelayLine::push(std::span<const std::uint8_t> datagram, const Destination& to, double now,
                     const LinkConditions& conditions) {
    for (int copies = random_.chance(conditions.duplication) ? 2 : 1; copies != 0; --copies) {
        const double jitter_s = conditions.jitter_s * random_.between(-1, 1);
        const double due = now + std::max(conditions.round_trip_s / 2 + jitter_s, 0.0);
        if (!random_.chance(conditions.loss) && flying_.size() < capacity) {
            const auto later =
                std::partition_point(flying_.begin(), flying_.end(),
                                     [&](const Flying& each) { return each.due <= due; });
            flying_.insert(later, {due, {datagram.begin(), datagram.end()}, to});
        }
    }
}

bool Link::is_perfect(const LinkConditions& conditions) {
    return conditions.round_trip_s == 0 && conditions.jitter_s == 0 && conditions.loss == 0 &&
           conditions.duplication == 0 && conditions.bytes_per_second == 0;
}

void Link::pass_bottleneck(std::span<const std::uint8_t> datagram, double now,
                           const LinkConditions& conditions) {
    constexpr std::size_t ip_and_udp_header_bytes = 28;
    double passed_at = now;
    if (conditions.bytes_per_second != 0) {
        if (bottleneck_free_at_ - now > conditions.queue_s) {
            return;
        }
        const auto bytes = static_cast<double>(datagram.size() + ip_and_udp_header_bytes);
        passed_at = std::max(bottleneck_free_at_, now) + bytes / conditions.bytes_per_second;
        bottleneck_free_at_ = passed_at;
    }
    queued_s_ = passed_at - now;
    down_.push(datagram, {}, passed_at, conditions);
}

}  // namespace ambit::sim
