#include "server/net/status_board.hpp"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

namespace ambit::net {

using prometheus::ClientMetric;
using prometheus::MetricType;

namespace {

class Families {
public:
    template <class Number>
    void counter(const std::string& name, const std::string& help, Number value) {
        add(name + "_total", help, MetricType::Counter).emplace_back().counter.value =
            static_cast<double>(value);
    }

    template <class Number>
    void gauge(const std::string& name, const std::string& help, Number value) {
        add(name, help, MetricType::Gauge).emplace_back().gauge.value = static_cast<double>(value);
    }

    template <class Counts>
    void by_cause(const std::string& name, const std::string& help, const Counts& counts) {
        std::vector<ClientMetric>& metrics = add(name + "_total", help, MetricType::Counter);
        for (const auto& [cause, count] : counts) {
            ClientMetric& metric = metrics.emplace_back();
            metric.label.push_back({"cause", cause});
            metric.counter.value = static_cast<double>(count);
        }
    }

    std::vector<ClientMetric>& add(const std::string& name, const std::string& help,
                                   MetricType type) {
        all_.push_back({"ambit_" + name, help, type, {}});
        return all_.back().metric;
    }

    [[nodiscard]] std::string text() const { return prometheus::TextSerializer().Serialize(all_); }

private:
    std::vector<prometheus::MetricFamily> all_;
};

}  // namespace

std::string metrics_text(const ServerStatus& status) {
    Families families;
    families.gauge("clients", "Clients in play.", status.clients);
    families.gauge("entities", "Entities in the world.", status.entities);
    families.gauge("overload_level", "0 is full service, and 3 refuses joins.",
                   static_cast<int>(status.overload));
    families.counter("late_ticks", "Ticks that ended after the next was due.", status.late_ticks);
    families.counter("skipped_ticks", "Ticks given up after a stall.", status.skipped_ticks);

    ClientMetric::Histogram& ticks =
        families.add("tick_seconds", "The work of a tick.", MetricType::Histogram)
            .emplace_back()
            .histogram;
    ticks.sample_sum = status.busy_s;
    for (std::size_t i = 0; i < status.tick_buckets.size(); ++i) {
        ticks.sample_count += status.tick_buckets[i];
        const bool is_last = i == ServerStatus::tick_bounds.size();
        ticks.bucket.push_back(
            {ticks.sample_count, is_last ? HUGE_VAL : ServerStatus::tick_bounds[i]});
    }

    for (std::size_t i = 0; i < core::counter_list.size(); ++i) {
        const auto [name, help] = core::counter_list[i];
        families.counter(std::string(name), std::string(help), status.counters.values[i]);
    }
    families.by_cause("datagrams_refused", "Datagrams that were ignored.",
                      status.counters.refusals);
    families.by_cause("disconnects", "Connections that ended.", status.counters.disconnects);
    families.counter("http_over_limit", "Connections, requests and frames turned away.",
                     status.http_over_limit);
    families.counter("udp_lost_in", "Datagrams that the kernel dropped before the tick read them.",
                     status.udp_lost_in);
    families.counter("udp_lost_out", "Datagrams that the kernel would not send.",
                     status.udp_lost_out);

    const JournalStatus& journal = status.journal;
    families.counter("log_bytes", "Interest log written, before compression.", journal.log_bytes);
    families.counter("recording_bytes", "Recording written.", journal.recording_bytes);
    families.counter("journal_gaps", "Stretches of ticks that the disk was too slow for.",
                     journal.gaps);
    families.counter("journal_write_errors", "Writes that failed.", journal.write_errors);
    if (journal.log_hours) {
        families.gauge("log_cap_hours", "How long a run the log's cap holds.", *journal.log_hours);
    }
    if (journal.recording_hours) {
        families.gauge("recording_cap_hours", "How long a run the recording's cap holds.",
                       *journal.recording_hours);
    }
    return families.text();
}

}  // namespace ambit::net
