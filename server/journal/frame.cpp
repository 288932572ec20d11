#include "server/journal/frame.hpp"

#include <numbers>

namespace ambit::journal {
namespace {

template <typename AnyFrame, typename Visit>
void for_each_list(AnyFrame& frame, Visit visit) {
    const auto visit_all = [&](auto&... lists) { (visit(lists), ...); };
    visit_all(frame.removed_entities, frame.entities, frame.moves, frame.descriptions, frame.walls,
              frame.shares, frame.changes, frame.removed_observers, frame.observers, frame.sets,
              frame.presences, frame.links, frame.shots, frame.undelivered, frame.phases,
              frame.turns, frame.values, frame.events, frame.outages, frame.commands, frame.owners,
              frame.inherited, frame.handoffs);
}

constexpr double heading_step = 2 * std::numbers::pi / Heading::steps_a_turn;

}  // namespace

Heading Heading::of(float radians) {
    const long steps = std::lrint(std::fmod(radians / heading_step, steps_a_turn));
    return {static_cast<std::uint16_t>(static_cast<std::uint32_t>(steps) % steps_a_turn)};
}

float Heading::radians() const {
    return static_cast<float>(std::remainder(steps, steps_a_turn) * heading_step);
}

void apply_edit(const Frame::ValueEdit& edit, Values& values) {
    if (edit.value) {
        values.insert_or_assign(edit.name, *edit.value);
    } else {
        values.erase(edit.name);
    }
}

void extend(std::optional<Gap>& gap, const Gap& later) {
    if (!gap) {
        gap = later;
        return;
    }
    gap->last_tick = later.last_tick;
    gap->changes += later.changes;
    gap->shots += later.shots;
    gap->failed = gap->failed || later.failed;
}

void Frame::clear() {
    for_each_list(*this, [](auto& list) { list.clear(); });
    cluster.reset();
    bytes_sent = 0;
    is_thinned = false;
}

std::size_t Frame::bytes() const {
    std::size_t total = sizeof(Frame);
    for_each_list(*this, [&](const auto& list) { total += std::span(list).size_bytes(); });
    for (const Observer& observer : observers) {
        total += std::span(observer.rules.views).size_bytes();
    }
    for (const Set& set : sets) {
        total += std::span(set.entities).size_bytes();
    }
    for (const Set& set : inherited) {
        total += std::span(set.entities).size_bytes();
    }
    for (const Presence& presence : presences) {
        total += presence.client_id.size() + presence.name.size() + presence.reason.size();
    }
    for (const ValueEdit& edit : values) {
        const std::string* text = edit.value ? std::get_if<std::string>(&*edit.value) : nullptr;
        total += edit.name.size() + (text != nullptr ? text->size() : 0);
    }
    for (const EventRecord& event : events) {
        total += event.name.size() + event.text.size();
    }
    for (const ShotRecord& shot : shots) {
        for (const JudgedBody& body : shot.bodies) {
            total += sizeof(body) + std::span(body.hitboxes).size_bytes() +
                     std::span(body.hitboxes3).size_bytes();
        }
    }
    return total;
}

}  // namespace ambit::journal
