#include "server/inspector/verify/verify_nodes.hpp"

#include "server/inspector/questions/identity.hpp"
#include "server/inspector/verify/cross_check.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace ambit::inspector {
namespace {

void add_sentences(const std::string& prefix, const Sentences& from, Sentences& to) {
    for (const std::string& sentence : from.first) {
        to.add(prefix + sentence);
    }
    to.count += from.count - from.first.size();
}

void add_node(const NodeRun& run, const Verification& own, Verification& all) {
    const std::string prefix = fmt::format("On {}: ", node_in_words(run.node));
    add_sentences(prefix, own.failures, all.failures);
    add_sentences(prefix, own.unjudged, all.unjudged);
    all.ticks_recomputed += own.ticks_recomputed;
    all.changes_recomputed += own.changes_recomputed;
    all.ticks_compared += own.ticks_compared;
    all.log_changes += own.log_changes;
    all.log_sets += own.log_sets;
    all.lacks_subject = all.lacks_subject && own.lacks_subject;
    all.across->nodes.push_back({run.node, run.folder, own.passed()});
}

}  // namespace

Verification verify(const NodeRuns& nodes, const Who& only, const Progress& progress) {
    Verification all{.lacks_subject = true, .across = Verification::Across()};
    // Each node is one part of the work, and the check across them is another.
    std::size_t part = 0;
    const Progress part_progress = [&](double share) {
        if (progress) {
            progress((static_cast<double>(part) + share) / static_cast<double>(nodes.size() + 1));
        }
    };
    for (; part < nodes.size(); ++part) {
        add_node(nodes[part], verify_any(nodes[part].folder, only, part_progress), all);
    }
    if (all.lacks_subject) {
        throw std::invalid_argument("no node's recording holds such an observer or client");
    }
    cross_check(nodes, all, part_progress);
    return all;
}

}  // namespace ambit::inspector
