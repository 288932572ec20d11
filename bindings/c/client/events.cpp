#include "bindings/c/client/events.hpp"

namespace ambit::c {
namespace {

static_assert(AMBIT_REQUEST_REJECTED == static_cast<int>(Reply::Outcome::rejected));
static_assert(AMBIT_REQUEST_NOT_SENT == static_cast<int>(Reply::Outcome::not_sent));

std::array<ambit_bytes*, 3> strings_of(ambit_event& event) {
    return {&event.value.bytes, &event.old_value.bytes, &event.key.text};
}

ambit_event_type type_of(const PropertyChange& change) {
    if (!change.key) {
        return AMBIT_EVENT_PROPERTY;
    }
    if (!change.old_value) {
        return AMBIT_EVENT_ENTRY_ADDED;
    }
    return change.value ? AMBIT_EVENT_ENTRY_CHANGED : AMBIT_EVENT_ENTRY_ERASED;
}

}  // namespace

ambit_bytes c_bytes(std::string_view bytes) {
    return {std::data(bytes), bytes.size()};
}

ambit_value c_value(const Value& value) {
    return {value.number, c_bytes(value.bytes)};
}

ambit_key c_key(const EntryKey& key) {
    return {key.number, c_bytes(key.text), key.is_text};
}

void EventQueue::add(ambit_event event) {
    for (const ambit_bytes* const string : strings_of(event)) {
        filling_.bytes.insert(filling_.bytes.end(), string->data, string->data + string->size);
        filling_.bytes.push_back('\0');
    }
    filling_.events.push_back(event);
}

void EventQueue::add_change(const Replica& entity, const PropertyChange& change) {
    add({.type = type_of(change),
         .code = static_cast<std::uint32_t>(*entity.kind().index_of(change.name)),
         .entity = entity.id(),
         .value = change.value ? c_value(*change.value) : ambit_value(),
         .old_value = change.old_value ? c_value(*change.old_value) : ambit_value(),
         .key = change.key ? c_key(*change.key) : ambit_key(),
         .kind = entity.kind_index()});
}

void EventQueue::add_reply(std::uint64_t request, const Reply& reply) {
    const std::string_view bytes = reply.ok() ? reply.data : reply.error;
    add({.type = reply.ok() ? AMBIT_EVENT_REPLY : AMBIT_EVENT_NO_REPLY,
         .code = reply.ok() ? reply.type : static_cast<std::uint32_t>(reply.outcome),
         .request = request,
         .value = {0, c_bytes(bytes)}});
}

std::span<const ambit_event> EventQueue::take() {
    std::swap(filling_, taken_);
    filling_.events.clear();
    filling_.bytes.clear();
    // The bytes have stopped moving only now.
    const char* next = taken_.bytes.data();
    for (ambit_event& event : taken_.events) {
        for (ambit_bytes* const string : strings_of(event)) {
            string->data = next;
            next += string->size + 1;
        }
    }
    return taken_.events;
}

}  // namespace ambit::c
