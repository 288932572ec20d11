#include "client_sim/bots/run/results.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace ambit::sim {
namespace {

nlohmann::ordered_json p50_and_p99(const Percentiles& samples) {
    return {{"p50", ratio(samples.at(0.5), 1)}, {"p99", ratio(samples.at(0.99), 1)}};
}

nlohmann::ordered_json json_of(const HitTally& hits) {
    return {{"clear_hits", hits.clear_hits},
            {"confirmed", hits.confirmed},
            {"clear_misses", hits.clear_misses},
            {"wrongly_confirmed", hits.wrongly_confirmed},
            {"already_dead", hits.already_dead}};
}

/// Empty if there was no clear shot.
std::string line_of(std::string_view label, const HitTally& hits) {
    if (hits.clear_hits + hits.clear_misses == 0) {
        return {};
    }
    return fmt::format(
        "{:<10}{} of {} clear hits confirmed ({} already dead), {} of {} clear misses\n", label,
        hits.confirmed, hits.clear_hits, hits.already_dead, hits.wrongly_confirmed,
        hits.clear_misses);
}

}  // namespace

std::vector<std::string> Results::failures() const {
    std::vector<std::string> lines;
    lines.reserve(drops.size());
    for (const auto& [reason, count] : drops) {
        lines.push_back(fmt::format("{} bots were dropped: {}", count, reason));
    }
    if (!lines.empty()) {
        lines.back() += fmt::format(" (the last one was told: {:?})", last_drop_text);
    }
    if (ramp) {
        return {};
    }
    if (connected != 0 && silent_s > 2) {
        lines.push_back(fmt::format("the server sent nothing in the last {:.1f} s", silent_s));
    }
    if (junk_answered != 0) {
        lines.push_back(fmt::format("the server answered {} junk datagrams", junk_answered));
    }
    lines.insert(lines.end(), findings.examples.begin(), findings.examples.end());
    if (findings.last_wrong != 0) {
        lines.push_back(fmt::format("the last fault was seen in tick {}, of {}",
                                    findings.last_wrong, findings.last_judged));
    }
    if (damage) {
        lines.insert(lines.end(), damage->examples.begin(), damage->examples.end());
        if (damage->hits == 0) {
            lines.emplace_back(
                "no damage was checked, since no bot that stayed alive was hit; "
                "raise arena.health, or use --scenario combat");
        }
    }
    if (refereed && findings.pairs_judged + findings.npc_pairs_judged == 0 && lines.empty()) {
        lines.emplace_back(
            "no pair was judged, since no two bots came near each other; use more bots, a smaller "
            "world or --no-referee");
    }
    return lines;
}

std::string Results::json() const {
    nlohmann::ordered_json report{
        {"connected", connected},
        {"dropped", dropped},
        {"bytes_per_entity_tick", ratio(traffic.bytes, traffic.entity_ticks)},
        {"position_error_m", p50_and_p99(findings.position_error_m)},
        {"join_s", p50_and_p99(waits.join_s)},
        {"round_trip_ms", p50_and_p99(waits.round_trip_ms())},
        {"handoffs", traffic.handoffs},
        {"reconnects", waits.resume_s.count()},
        {"resumed_to_own_entity", waits.resumed_to_own_entity},
        {"resume_s", p50_and_p99(waits.resume_s)},
        {"longest_outage_ms", ratio(1000 * waits.longest_outage_s, 1)},
        {"view_delay_ms", ratio(1000 * traffic.view_delay_s, traffic.client_ticks)},
        {"ghosts", findings.ghosts},
        {"missing", findings.missing},
        {"pairs_judged", findings.pairs_judged},
        {"npc_pairs_judged", findings.npc_pairs_judged},
        {"unjudged",
         {{"custom_views", findings.pairs_with_custom_views},
          {"late_for_budget", findings.late_for_budget}}},
        {"hits", json_of(hits)},
        {"hits_across_nodes", json_of(hits_across_nodes)},
        {"wrong_properties", findings.wrong_properties},
        {"longest_silence_ms", ratio(1000 * findings.longest_silence_s, 1)},
        {"peak_bytes_per_second", traffic.peak_bytes_per_second},
        {"mean_set_size", ratio(traffic.entity_ticks, traffic.client_ticks)},
        {"sight",
         {{"pairs_in_range", findings.pairs_in_range},
          {"withheld", findings.withheld},
          {"came_into_sight", findings.came_into_sight},
          {"already_held", findings.already_held}}},
        {"seconds", ratio(seconds, 1)},
        {"simulator_busy", ratio(busy, 1)},
        {"drops", drops}};
    for (const auto& [name, tally] : groups) {
        report["groups"].push_back(
            {{"name", name},
             {"speed", ratio(tally.metres, tally.seconds)},
             {"shots_per_second", ratio(tally.shots_fired, tally.seconds)},
             {"shots_refused", tally.shots_refused},
             {"rewind_ms", ratio(tally.rewind_ms, tally.shots_fired)},
             {"longest_rewind_ms", ratio(tally.longest_rewind_ms, 1)},
             {"round_trip_ms", ratio(tally.round_trip_ms, tally.shots_fired)}});
    }
    if (damage) {
        report["damage"] = {{"hits", damage->hits},
                            {"bots", damage->bots},
                            {"wrong", damage->wrong},
                            {"died", damage->died},
                            {"unnamed_hits", damage->unnamed_hits}};
    }
    if (junk_sent != 0) {
        report["junk"] = {{"sent", junk_sent}, {"answered", junk_answered}};
    }
    if (ramp) {
        report["ramp"] = {{"held", ramp->first}, {"gave_out", ramp->second}};
    }
    return report.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

std::string Results::text() const {
    if (ramp) {
        return fmt::format("held {} bots; {} gave out\n", ramp->first,
                           ramp->second == "nothing" ? "nothing" : "then the " + ramp->second);
    }
    std::string out =
        fmt::format("bots      {} connected, {} dropped, {:.1f} s\n", connected, dropped, seconds);
    out += fmt::format(
        "traffic   {:.2f} bytes an entity and tick, {:.0f} entities in view, {:.0f} ms of view "
        "delay\n",
        ratio(traffic.bytes, traffic.entity_ticks),
        ratio(traffic.entity_ticks, traffic.client_ticks),
        ratio(1000 * traffic.view_delay_s, traffic.client_ticks));
    out += fmt::format(
        "link      joined in {:.2f} s median, {:.2f} s p99; round trip {:.0f} ms median, {:.0f} ms "
        "p99\n",
        waits.join_s.at(0.5), waits.join_s.at(0.99), waits.round_trip_ms().at(0.5),
        waits.round_trip_ms().at(0.99));
    if (traffic.handoffs != 0) {
        out += fmt::format("handoffs  {} between nodes\n", traffic.handoffs);
    }
    if (waits.resume_s.count() != 0) {
        out += fmt::format(
            "resumes   {} in {:.2f} s median, {:.2f} s p99; the longest outage was {:.2f} s; "
            "{} kept their entity\n",
            waits.resume_s.count(), waits.resume_s.at(0.5), waits.resume_s.at(0.99),
            waits.longest_outage_s, waits.resumed_to_own_entity);
    }
    if (refereed) {
        out += fmt::format(
            "referee   {} pairs judged: {} ghosts, {} missing, {} wrong properties\n",
            findings.pairs_judged, findings.ghosts, findings.missing, findings.wrong_properties);
        out += fmt::format("error     {:.1f} cm median, {:.1f} cm p99\n",
                           100 * findings.position_error_m.at(0.5),
                           100 * findings.position_error_m.at(0.99));
    }
    if (findings.npc_pairs_judged != 0) {
        out += fmt::format("npcs      {} pairs of a bot and an NPC judged too\n",
                           findings.npc_pairs_judged);
    }
    if (findings.pairs_with_custom_views != 0) {
        out += fmt::format(
            "unjudged  distance and walls in {} pairs, since the game sets views of its own; see "
            "BotGame::views_of\n",
            findings.pairs_with_custom_views);
    }
    if (findings.late_for_budget != 0) {
        out += fmt::format(
            "unjudged  {} late updates, since the budget ran short: "
            "replication.bytes_per_second, or a slow link\n",
            findings.late_for_budget);
    }
    if (findings.pairs_in_range != 0) {
        out += fmt::format(
            "sight     {:.0f}% of pairs in range withheld; {} of {} were there as they came into "
            "sight\n",
            100 * ratio(findings.withheld, findings.pairs_in_range), findings.already_held,
            findings.came_into_sight);
    }
    out += line_of("hits", hits) + line_of("  across", hits_across_nodes);
    if (damage) {
        out += fmt::format("damage    {} hits on {} bots checked: {} bots wrong; {} died\n",
                           damage->hits, damage->bots, damage->wrong, damage->died);
    }
    if (junk_sent != 0) {
        out += fmt::format("junk      {} datagrams, {:.0f} a second, {} answered\n", junk_sent,
                           ratio(junk_sent, seconds), junk_answered);
    }
    if (groups.size() > 1) {
        out += fmt::format("\n{:<14}{:>7}{:>9}{:>9}{:>11}{:>12}\n", "group", "m/s", "shots/s",
                           "refused", "rewind ms", "longest ms");
        for (const auto& [name, tally] : groups) {
            out += fmt::format("{:<14}{:>7.2f}{:>9.2f}{:>9}{:>11.0f}{:>12.0f}\n", name,
                               ratio(tally.metres, tally.seconds),
                               ratio(tally.shots_fired, tally.seconds), tally.shots_refused,
                               ratio(tally.rewind_ms, tally.shots_fired), tally.longest_rewind_ms);
        }
    }
    return out;
}

}  // namespace ambit::sim
