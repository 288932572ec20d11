#include "server/inspector/questions/tail.hpp"

#include "server/inspector/questions/log_search.hpp"
#include "server/journal/files/run_folder.hpp"

#include <deque>
#include <map>
#include <set>
#include <stdexcept>

namespace ambit::inspector {
namespace {

using journal::EventKind;
using journal::LogEvent;
using journal::LogReader;

/// Picks lines. It must see a file from its start, where it learns the client's observers.
class Matcher {
public:
    explicit Matcher(const TailQuestion& question) : question_(question) {}

    bool matches(const LogEvent& event) {
        clock_.see(event);
        return event.kind == EventKind::gap || (matches_who(event) && matches_entity(event));
    }

    /// Reuses the line's memory.
    void fill(const LogEvent& event, TailLine& line) const {
        line.text.assign(event.line);
        line.time = clock_.time_at(event.tick);
        line.tick = event.tick;
    }

private:
    bool matches_who(const LogEvent& event) {
        const Who& who = question_.who;
        if (!who.client_id) {
            return !who.observer || event.observer == who.observer;
        }
        if (event.kind == EventKind::join || event.kind == EventKind::set ||
            event.kind == EventKind::quit) {
            if (event.details.client_id == who.client_id) {
                observers_.insert(*event.observer);
            } else if (event.kind == EventKind::join) {
                observers_.erase(*event.observer);
            }
        }
        return event.observer && observers_.contains(*event.observer);
    }

    [[nodiscard]] bool matches_entity(const LogEvent& event) const {
        const std::optional<EntityId>& entity = question_.entity;
        if (!entity || event.is_change()) {
            return !entity || event.entity == entity;
        }
        const ShotRecord& shot = event.details.shot;
        return event.kind == EventKind::shot && (shot.shooter == entity || shot.target == entity);
    }

    const TailQuestion& question_;
    std::set<ObserverId> observers_;
    LogClock clock_;
};

/// The last `count` matching lines from where the reader stands, up to a tick. With `one_file`, up
/// to the next file too.
std::deque<TailLine> last_lines(LogReader& reader, Matcher& matcher, std::size_t count, Tick until,
                                bool one_file, const Progress& progress) {
    std::deque<TailLine> lines;
    int starts = 0;
    read_log(reader, progress, [&](const LogEvent& event) {
        starts += event.kind == EventKind::start ? 1 : 0;
        if (event.tick > until || (one_file && starts > 1)) {
            return false;
        }
        if (matcher.matches(event)) {
            TailLine line;
            if (lines.size() == count) {
                line = std::move(lines.front());
                lines.pop_front();
            }
            matcher.fill(event, line);
            lines.push_back(std::move(line));
        }
        return true;
    });
    return lines;
}

void add_node_field(const NodeRun& run, TailLine& line) {
    // A `cluster` line has its own.
    if (line.text.find(R"("event":"cluster")") == std::string::npos) {
        line.text.insert(line.text.rfind('}'), R"(,"node":)" + std::to_string(run.node.number));
    }
}

/// Every node counts the same ticks, so any log that had begun by a time can tell its tick.
Tick last_tick_asked(const NodeRuns& nodes, const When& when, const Progress& progress) {
    if (!when.time) {
        return when.tick.value_or(UINT64_MAX);
    }
    for (const UtcTime time : {*when.time, *when.time + when.precision}) {
        for (const NodeRun& run : nodes) {
            const std::vector<LogEvent> starts = LogReader(run.folder).starts();
            if (!starts.empty() && starts.front().details.time <= time) {
                return logged_tick_at(run.folder, time, progress);
            }
        }
    }
    throw std::invalid_argument("no node's log holds anything from " + name_of(when));
}

/// Streams the logs side by side, since together they may not fit in memory.
void merge_logs(const NodeRuns& nodes, const TailQuestion& question, Tick until,
                const std::function<void(const TailLine&)>& take) {
    struct Source {
        const NodeRun* run;
        LogReader reader;
        Matcher matcher;
        const LogEvent* event = nullptr;

        [[nodiscard]] Tick tick() const { return event != nullptr ? event->tick : UINT64_MAX; }
    };
    std::deque<Source> sources;
    for (const NodeRun& run : nodes) {
        sources.push_back({&run, LogReader(run.folder), Matcher(question)});
        sources.back().event = sources.back().reader.next();
    }
    for (TailLine line;;) {
        Source& source = *std::ranges::min_element(sources, {}, &Source::tick);
        const Tick tick = source.tick();
        if (source.event == nullptr || tick > until) {
            return;
        }
        for (; source.event != nullptr && source.tick() == tick;
             source.event = source.reader.next()) {
            if (source.matcher.matches(*source.event)) {
                source.matcher.fill(*source.event, line);
                add_node_field(*source.run, line);
                take(line);
            }
        }
    }
}

}  // namespace

void ask_tail(const NodeRuns& nodes, const TailQuestion& question,
              const std::function<void(const TailLine&)>& take, const Progress& progress) {
    const auto has_log = [](const NodeRun& run) {
        return !journal::files_of(run.folder, journal::FileKind::log).empty();
    };
    if (question.wait) {
        throw std::invalid_argument("--follow reads one node: give its run's folder, such as " +
                                    nodes.back().folder.string());
    }
    if (std::ranges::none_of(nodes, has_log)) {
        throw std::invalid_argument("no node's run has an interest log");
    }
    const Tick until = last_tick_asked(nodes, question.until, progress);
    if (question.lines == 0) {
        merge_logs(nodes, question, until, take);
        return;
    }
    TailQuestion each = question;
    each.until = {until};
    std::multimap<Tick, TailLine> lines;
    for (const NodeRun& run : nodes) {
        const auto keep = [&](const TailLine& line) {
            add_node_field(run, lines.emplace(line.tick, line)->second);
            if (lines.size() > question.lines) {
                lines.erase(lines.begin());
            }
        };
        if (has_log(run)) {
            ask_tail(run.folder, each, keep, progress);
        }
    }
    for (const auto& [tick, line] : lines) {
        take(line);
    }
}

void ask_tail(const std::filesystem::path& run, const TailQuestion& question,
              const std::function<void(const TailLine&)>& take, const Progress& progress) {
    LogReader reader(run);
    std::vector<LogEvent> starts = reader.starts();
    if (starts.empty() && !(question.wait && journal::is_live(run))) {
        throw std::invalid_argument("the run in " + run.string() + " has no interest log");
    }
    const When& when = question.until;
    // A run that began within the minute that was named has nothing from that minute's start.
    const bool began_within =
        when.time && !starts.empty() && *when.time < starts.front().details.time;
    const Tick until =
        when.time ? logged_tick_at(
                        run, *when.time + (began_within ? when.precision : std::chrono::seconds()),
                        progress)
                  : when.tick.value_or(UINT64_MAX);
    std::erase_if(starts, [&](const LogEvent& start) { return start.tick > until; });

    Matcher matcher(question);
    if (question.lines > 0 && !starts.empty()) {
        // From the newest file backwards, until there are enough.
        reader.open_part(starts.back().details.part);
        auto lines = last_lines(reader, matcher, question.lines, until, false, progress);
        for (starts.pop_back(); !starts.empty() && lines.size() < question.lines;
             starts.pop_back()) {
            LogReader older(run);
            older.open_part(starts.back().details.part);
            Matcher fresh(question);
            const auto more =
                last_lines(older, fresh, question.lines - lines.size(), until, true, progress);
            lines.insert(lines.begin(), more.begin(), more.end());
        }
        for (const TailLine& line : lines) {
            take(line);
        }
        if (!question.wait) {
            return;
        }
    }

    TailLine line;
    for (bool more = true; more;) {
        // Asked first, so that the last lines of a run that ends meanwhile are still read.
        more = question.wait && journal::is_live(run);
        read_log(reader, {}, [&](const LogEvent& event) {
            if (event.tick <= until && matcher.matches(event)) {
                matcher.fill(event, line);
                take(line);
            }
            more = more && event.tick <= until;
            return event.tick <= until;
        });
        more = more && question.wait();
    }
}

}  // namespace ambit::inspector
