#include "server/inspector/questions/why_nodes.hpp"

#include "server/inspector/number_text.hpp"
#include "server/inspector/questions/subject.hpp"

#include <fmt/format.h>

namespace ambit::inspector {
namespace {

std::string place_elsewhere(const Why& why, const journal::RunState& state) {
    const auto& [identity, space, position] = *why.others.elsewhere;
    const ObserverRules& rules = state.observers.at(why.observer).rules;
    if (space != rules.space) {
        return fmt::format(", in space {}", space);
    }
    const auto own = rules.self ? state.entities.find(*rules.self) : state.entities.end();
    return own == state.entities.end()
               ? ""
               : fmt::format(", {} from the observer's entity",
                             metres(distance(own->second.position, position)));
}

}  // namespace

void settle_arrival(const journal::Recording& recording, const journal::RunState& state, Why& why) {
    const journal::PairHistory& history = why.history;
    if (!state.cluster || !history.change) {
        return;
    }
    if (why.others.arrival && history.tick > why.others.arrival->tick) {
        why.others.arrival.reset();
        why.others.earlier.reset();
    } else if (!why.others.arrival && history.change->entered) {
        recording.for_events(history.tick, history.tick, [&](const journal::Frame& frame) {
            for (const auto& [observer, from, to, is_restored] : frame.handoffs) {
                if (observer == why.observer && to == state.cluster->node) {
                    why.others.arrival = {frame.tick, node_in(*state.cluster, from), is_restored};
                }
            }
            return false;
        });
    }
}

std::string nodes_in_words(const Why& why, const journal::RunState& state) {
    if (!why.node) {
        return "";
    }
    const std::string own = node_in_words(*why.node) + ", which had the observer";
    if (why.others.elsewhere) {
        return fmt::format("It belongs to {}{}, and {}, has no ghost of it. ",
                           node_in_words(*why.others.elsewhere->identity.owner),
                           place_elsewhere(why, state), own);
    }
    if (!why.subject.owner) {
        return fmt::format("It was looked for on {}. ", own);
    }
    return why.subject.is_ghost ? fmt::format("It is a ghost on {}, and belongs to {}. ", own,
                                              node_in_words(*why.subject.owner))
                                : fmt::format("It belongs to {}. ", own);
}

std::string arrival_in_words(const Why& why, const journal::Recording& recording) {
    const auto& [tick, from, is_restored] = *why.others.arrival;
    std::string text = fmt::format(
        "It has {}been in the set since the observer {} {} at {}.", why.visible ? "" : "not ",
        is_restored ? "was restored after the death of" : "came from", node_in_words(from),
        tick_in_words(tick, recording.time_at(tick)));
    if (why.others.earlier) {
        const auto& [node, history] = *why.others.earlier;
        const Change& change = *history.change;
        text += fmt::format(
            " It had {} on {} at {} ({}{}).", change.entered ? "entered" : "left",
            node_in_words(node), tick_in_words(history.tick, history.time), name_of(change.reason),
            std::isfinite(change.distance) ? ", at " + metres(change.distance) : "");
    }
    return text;
}

}  // namespace ambit::inspector
