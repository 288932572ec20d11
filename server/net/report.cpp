#include "server/net/report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace ambit::net {

using core::Counter;

void Report::note_tick(const ServerStatus& status, double busy_s, double cpu_s) {
    if (status.clients > peak_clients_) {
        peak_clients_ = status.clients;
        steady_ = {};
    }
    if (status.clients != 0) {
        steady_.tick_ms.add(1000 * busy_s);
        steady_.late_ticks += status.late_ticks - last_.late_ticks;
        steady_.client_ticks += status.clients;
        steady_.cpu_s += cpu_s - last_cpu_s_;
        for (std::size_t i = 0; i < core::counter_list.size(); ++i) {
            steady_.counters.values[i] += status.counters.values[i] - last_.counters.values[i];
        }
    }
    last_ = status;
    last_cpu_s_ = cpu_s;
}

std::string Report::json(double peak_rss_mb) const {
    const core::Counters& counters = steady_.counters;
    const Percentiles& tick_ms = steady_.tick_ms;
    nlohmann::ordered_json report{
        {"ticks", tick_ms.count()},
        {"late_ticks", steady_.late_ticks},
        {"tick_ms",
         {{"p50", ratio(tick_ms.at(0.5), 1)},
          {"p99", ratio(tick_ms.at(0.99), 1)},
          {"max", ratio(tick_ms.max(), 1)}}},
        {"cpu_us_per_client_tick", ratio(1e6 * steady_.cpu_s, steady_.client_ticks)},
        {"inputs_applied",
         ratio(counters[Counter::inputs_on_time], counters[Counter::inputs_expected])},
        {"peak_clients", peak_clients_},
        {"mean_set_size", ratio(counters[Counter::set_members], steady_.client_ticks)},
        {"peak_rss_mb", ratio(peak_rss_mb, 1)},
        {"largest_datagram", last_.counters.largest_datagram},
        {"skipped_ticks", last_.skipped_ticks},
        {"log_gaps", last_.journal.gaps},
        {"udp_lost_in", last_.udp_lost_in},
        {"udp_lost_out", last_.udp_lost_out},
        {"refused_datagrams", last_.counters.refusals},
        {"disconnects", last_.counters.disconnects}};
    for (std::size_t i = 0; i < core::counter_list.size(); ++i) {
        report["counters"][std::string(core::counter_list[i].name)] = counters.values[i];
    }
    return report.dump(2) + "\n";
}

std::string Report::summary() const {
    if (peak_clients_ == 0) {
        return fmt::format("{} ticks; no client joined", last_.ticks);
    }
    const core::Counters& counters = steady_.counters;
    return fmt::format(
        "{} clients at the peak; since then, sets of {:.0f}; {} ticks of {:.2f} ms (p99 {:.2f}), "
        "{} late; {:.1f}% of inputs on time; {} shots",
        peak_clients_, ratio(counters[Counter::set_members], steady_.client_ticks),
        steady_.tick_ms.count(), steady_.tick_ms.at(0.5), steady_.tick_ms.at(0.99),
        steady_.late_ticks,
        100 * ratio(counters[Counter::inputs_on_time], counters[Counter::inputs_expected]),
        counters[Counter::shots]);
}

}  // namespace ambit::net
