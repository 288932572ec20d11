#include "server/replication/events/entry_feed.hpp"

#include "proto/codec/schema_codec.hpp"

namespace ambit::replication {
namespace {

/// A message ends once it has this much, so that a door never waits long behind one.
constexpr std::size_t message_bytes = 1000;

bool may_see(const world::HeldValue& value, Audience access) {
    return value.collection != nullptr && value.collection->property().audience >= access;
}

}  // namespace

bool EntryFeed::is_wanted(const world::Entity& entity, Audience access) {
    return std::ranges::any_of(
        entity.values, [&](const world::HeldValue& value) { return may_see(value, access); });
}

bool EntryFeed::catch_up(const world::Entity& entity, Audience access) {
    bool is_behind = false;
    for (std::uint32_t index = 0; index < entity.values.size(); ++index) {
        const world::HeldValue& value = entity.values[index];
        if (value.collection == nullptr) {
            continue;
        }
        auto cursor = std::ranges::find(cursors_, index, &Cursor::property);
        if (cursor == cursors_.end()) {
            cursor = cursors_.insert(cursor, {value.collection, index});
        }
        cursor->limit = value.collection->revision();
        if (const bool is_visible = may_see(value, access);
            std::exchange(cursor->is_visible, is_visible) != is_visible) {
            cursor->start_again();
        }
        is_behind = is_behind || cursor->lacks(cursor->limit);
    }
    return is_behind && !std::exchange(is_turn_waiting_, true);
}

void EntryFeed::start_again() {
    for (Cursor& cursor : cursors_) {
        cursor.start_again();
    }
}

bool EntryFeed::write_next(wire::EntryChanges& out, bool is_last) {
    if (!std::exchange(is_in_turn_, true)) {
        is_turn_waiting_ = false;
        for (Cursor& cursor : cursors_) {
            cursor.goal = cursor.limit;
        }
    }
    const auto is_due = [](const Cursor& cursor) { return cursor.lacks(cursor.goal); };
    if (const auto cursor = std::ranges::find_if(cursors_, is_due); cursor != cursors_.end()) {
        cursor->write(out);
    }
    is_in_turn_ = !is_last && std::ranges::any_of(cursors_, is_due);
    return is_in_turn_;
}

void EntryFeed::Cursor::start_again() {
    must_reset = client_has_any;
    sent = 0;
}

void EntryFeed::Cursor::write(wire::EntryChanges& out) {
    if (source->forgotten() > std::max(sent, began)) {
        start_again();
    }
    if (sent == 0) {
        began = source->revision();
    }
    out.set_property(property);
    out.set_reset(std::exchange(must_reset, false));
    client_has_any = client_has_any && !out.reset();
    if (!is_visible) {
        return;
    }
    std::size_t bytes = 0;
    auto next = source->log().upper_bound(sent);
    const auto has_next = [&] { return next != source->log().end() && next->first <= goal; };
    for (; has_next() && bytes < message_bytes; ++next) {
        sent = next->first;
        const auto entry = source->entries().find(*next->second);
        if (entry == source->entries().end() && sent <= began) {
            continue;
        }
        wire::EntryChanges::Entry& written = *out.add_entries();
        codec::write_key(*next->second, written);
        if (entry != source->entries().end()) {
            codec::write_value(entry->second, source->property(), *written.mutable_value());
            client_has_any = true;
        }
        bytes += written.ByteSizeLong() + 2;
    }
    sent = has_next() ? sent : std::max(sent, goal);
}

}  // namespace ambit::replication
