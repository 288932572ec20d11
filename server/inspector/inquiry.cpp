#include "server/inspector/inquiry.hpp"

#include "server/inspector/answers/answers.hpp"
#include "server/inspector/nodes/node_questions.hpp"
#include "server/inspector/questions/stats.hpp"
#include "server/inspector/questions/tail.hpp"
#include "server/inspector/verify/verify_nodes.hpp"
#include "server/journal/files/run_folder.hpp"

#include <ostream>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace ambit::inspector {
namespace {

/// One question about a run, or about the runs of a cluster.
class Inquiry {
public:
    Inquiry(const InquiryArguments& arguments, const Screen& screen)
        : arguments_(arguments),
          screen_(screen),
          nodes_(find_nodes(arguments.logdir)),
          when_{arguments.tick} {
        if (arguments.time) {
            find_runs_at(*arguments.time);
        } else if (nodes_.empty()) {
            run_ = journal::find_run(arguments.logdir);
        }
    }

    void stats() {
        if (nodes_.empty()) {
            print(ask_stats(run_, screen_.progress));
        }
        for (const NodeRun& run : nodes_) {
            Stats stats = ask_stats(run.folder, screen_.progress);
            stats.node = run.node;
            screen_.out << (arguments_.json || &run == nodes_.data() ? "" : "\n");
            print(stats);
        }
    }

    void set() {
        print(nodes_.empty() ? ask_set(run_, arguments_.who, when_, screen_.progress)
                             : ask_set(nodes_, arguments_.who, when_, screen_.progress));
    }

    void shot() {
        print(nodes_.empty() ? ask_shot(run_, *arguments_.shot, screen_.progress)
                             : ask_shot(nodes_, *arguments_.shot, screen_.progress));
    }

    void why() {
        if (!nodes_.empty()) {
            print(ask_why(nodes_, arguments_.who, when_, *arguments_.entity));
            return;
        }
        const journal::Recording recording(run_);
        journal::Replay replay(recording);
        if (!go_to(recording, when_, replay, arguments_.who)) {
            throw std::invalid_argument(name_of(when_) +
                                        " is not recorded: " + extent_of(recording));
        }
        print(ask_why(recording, replay, observer_of(arguments_.who, replay.state(), &recording),
                      *arguments_.entity));
    }

    void unseen() {
        const std::uint64_t lines = arguments_.lines.value_or(arguments_.json ? 0 : 20);
        const std::size_t most = lines != 0 ? lines : SIZE_MAX;
        UnseenQuestion question{.who = arguments_.who, .kinds = arguments_.kinds};
        if (!nodes_.empty()) {
            if (when_.time || arguments_.to) {
                std::tie(question.first_tick, question.last_tick) = ticks_asked_of_nodes();
            }
            print(ask_unseen(nodes_, question, screen_.progress), most);
            return;
        }
        if (!when_.time && !arguments_.to) {
            print(ask_unseen(journal::Recording(run_), question, screen_.progress), most);
            return;
        }
        const auto [from, to] = span_asked(journal::Recording(run_));
        const std::vector<RunSpan> spans = find_spans(arguments_.logdir, from, to, arguments_.who);
        for (const RunSpan& span : spans) {
            if (spans.size() > 1 && !arguments_.json) {
                screen_.out << "In " << span.run.string() << ":\n";
            }
            question.first_tick = span.first_tick;
            question.last_tick = span.last_tick;
            print(ask_unseen(journal::Recording(span.run), question, screen_.progress), most);
        }
    }

    void tail() {
        TailQuestion question{arguments_.who, arguments_.entity, when_};
        question.lines = arguments_.lines.value_or(question.lines);
        if (arguments_.follow) {
            question.wait = screen_.wait;
        }
        const auto print_line = [&](const TailLine& line) {
            screen_.clear_progress();
            screen_.out << (arguments_.json ? line.text : to_text(line)) << '\n';
        };
        if (nodes_.empty()) {
            ask_tail(run_, question, print_line, screen_.progress);
        } else {
            ask_tail(nodes_, question, print_line, screen_.progress);
        }
    }

    bool verify() {
        const Verification verification =
            nodes_.empty() ? inspector::verify(run_, arguments_.who, screen_.progress)
                           : inspector::verify(nodes_, arguments_.who, screen_.progress);
        print(verification);
        return verification.passed();
    }

private:
    /// The folder may hold a lone server's runs from before a cluster's, or after.
    void find_runs_at(const std::string& time) {
        const std::string& logdir = arguments_.logdir;
        when_ = nodes_.empty() ? find_time(logdir, time, arguments_.who).when
                               : find_time(nodes_, logdir, time);
        const std::chrono::seconds rest = std::max(when_.precision - std::chrono::seconds(1), {});
        nodes_ = find_nodes(logdir, when_.time);
        if (!ticks_between(nodes_, *when_.time, *when_.time + rest + std::chrono::seconds(1))) {
            nodes_ = find_nodes(logdir, *when_.time + rest);
        }
        if (nodes_.empty()) {
            run_ = find_time(logdir, time, arguments_.who).run;
        }
    }

    [[nodiscard]] std::pair<Tick, Tick> ticks_asked_of_nodes() const {
        const auto [from, to] = span_asked(nodes_.front().recording);
        if (const auto ticks = ticks_between(nodes_, when_.time ? from : UtcTime(), to)) {
            return *ticks;
        }
        throw std::invalid_argument("nothing is recorded in that span: " + extent_of(nodes_));
    }

    /// With no later end, the span is the minute or the second that --from names.
    [[nodiscard]] std::pair<UtcTime, UtcTime> span_asked(
        const journal::Recording& recording) const {
        const UtcTime from = when_.time.value_or(
            recording.empty() ? UtcTime() : recording.blocks().front().first_time);
        // A time of day just before --from is a slip, and does not mean tomorrow's.
        const UtcTime latest = from + std::chrono::hours(23);
        const UtcTime to = arguments_.to ? parse_time(*arguments_.to, latest) : from;
        if (to < from) {
            throw std::invalid_argument("--to is before --from");
        }
        return {from, to != from ? to : from + std::max(when_.precision, std::chrono::seconds(1))};
    }

    template <typename Answer, typename... Limit>
    void print(const Answer& answer, Limit... most) {
        screen_.clear_progress();
        screen_.out << (arguments_.json ? to_json(answer, most...) : to_text(answer, most...))
                    << '\n';
    }

    const InquiryArguments& arguments_;
    const Screen& screen_;
    /// If there are any, `run_` is not used.
    NodeRuns nodes_;
    std::filesystem::path run_;
    When when_;
};

}  // namespace

bool inquire(std::string_view command, const InquiryArguments& arguments, const Screen& screen) {
    Inquiry inquiry(arguments, screen);
    if (command == "verify") {
        return inquiry.verify();
    }
    if (command == "stats") {
        inquiry.stats();
    } else if (command == "set") {
        inquiry.set();
    } else if (command == "why") {
        inquiry.why();
    } else if (command == "unseen") {
        inquiry.unseen();
    } else if (command == "shot") {
        inquiry.shot();
    } else {
        inquiry.tail();
    }
    return true;
}

}  // namespace ambit::inspector
