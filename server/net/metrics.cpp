#include "proto/goodbye.hpp"
#include "proto/netcode/packet.hpp"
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

    /// The `known` causes start at 0, since a rate cannot see the first event of a new series.
    template <class Counts>
    void by_cause(const std::string& name, const std::string& help, Counts counts,
                  const std::vector<std::string>& known) {
        for (const std::string& cause : known) {
            counts.try_emplace(cause, 0);
        }
        std::vector<ClientMetric>& metrics = add(name + "_total", help, MetricType::Counter);
        for (const auto& [cause, count] : counts) {
            ClientMetric& metric = metrics.emplace_back();
            metric.label.push_back({"cause", cause});
            metric.counter.value = static_cast<double>(count);
        }
    }

    void games_own(const GameMetrics& metrics) {
        for (const auto& [name, family] : metrics.families()) {
            all_.push_back({name,
                            family.help,
                            family.is_counter ? MetricType::Counter : MetricType::Gauge,
                            {}});
            std::ranges::replace(all_.back().help, '\n', ' ');
            std::ranges::replace(all_.back().help, '\\', '/');
            for (const auto& [labels, value] : family.series) {
                ClientMetric& metric = all_.back().metric.emplace_back();
                metric.counter.value = metric.gauge.value = value;
                for (const auto& [label, content] : labels) {
                    metric.label.push_back({label, content});
                }
            }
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

std::vector<std::string> refusal_causes() {
    std::vector<std::string> causes{"no_connection", "too_many_requests"};
    for (std::size_t refusal = 1; refusal < netcode::refusal_count; ++refusal) {
        causes.emplace_back(to_string(static_cast<netcode::Refusal>(refusal)));
    }
    return causes;
}

std::vector<std::string> disconnect_causes() {
    std::vector<std::string> causes{"left"};
    for (int reason = 1; reason <= wire::Goodbye::Reason_MAX; ++reason) {
        causes.push_back(protocol::name_of(static_cast<wire::Goodbye::Reason>(reason)));
    }
    return causes;
}

void add_cluster(const cluster::Figures& node, Families& families) {
    families.gauge("cluster_nodes", "Nodes that are not dead, this one included.", node.nodes);
    families.gauge("cluster_paused", "1 while this node has no lease.", node.is_paused ? 1 : 0);
    families.gauge("cluster_ghosts", "Copies of other nodes' entities.", node.ghosts);
    families.gauge("cluster_ghost_lag_ticks", "How old the oldest news of the last tick was.",
                   node.ghost_lag_ticks);
    families.gauge("cluster_checkpoint_age_seconds", "How much a crash would now undo.",
                   node.checkpoint_age_s);
    families.counter("cluster_clients_in", "Clients handed here, or restored.", node.clients_in);
    families.counter("cluster_clients_out", "Clients handed to other nodes.", node.clients_out);
    families.counter("cluster_entities_in", "Entities handed here.", node.entities_in);
    families.counter("cluster_entities_out", "Entities handed to other nodes.", node.entities_out);
    families.counter("cluster_entities_restored", "Entities brought back from dead nodes.",
                     node.entities_restored);
    families.counter("cluster_bytes_sent", "Bytes in messages to other nodes.", node.bytes_sent);
    families.counter("cluster_bytes_received", "Bytes in messages from them.", node.bytes_received);
    families.counter("cluster_checkpoint_bytes", "Bytes in checkpoints.", node.checkpoint_bytes);
    families.counter("cluster_faults",
                     "Things from other nodes that were not valid, and messages "
                     "that were dropped.",
                     node.faults);
}

}  // namespace

std::string metrics_text(const ServerStatus& status) {
    Families families;
    families.gauge("clients", "Clients in play.", status.clients);
    families.gauge("entities", "Entities in the world.", status.entities);
    families.gauge("overload_level", "0 is full service, and 3 refuses joins.",
                   static_cast<int>(status.overload));
    families.gauge("draining", "1 while the server takes no new players before a stop.",
                   status.draining ? 1 : 0);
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
    families.by_cause("datagrams_refused", "Datagrams that were ignored.", status.counters.refusals,
                      refusal_causes());
    families.by_cause("disconnects", "Connections that ended.", status.counters.disconnects,
                      disconnect_causes());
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
    families.counter("recording_files_thinned", "Files of the recording that have been thinned.",
                     journal.thinned_files);
    for (const auto& [file, hours] :
         {std::pair<std::string, std::optional<double>>("log", journal.log_hours),
          {"recording", journal.recording_hours}}) {
        if (hours) {
            const std::string help = "How long a run the " + file + "'s cap holds.";
            families.gauge(file + "_cap_seconds", help, 3600 * *hours);
            families.gauge(file + "_cap_hours", help, *hours);
        }
    }
    if (status.cluster) {
        add_cluster(*status.cluster, families);
    }
    if (status.game_metrics) {
        families.games_own(*status.game_metrics);
    }
    return families.text();
}

}  // namespace ambit::net
