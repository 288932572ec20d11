#include "client_events.hpp"

namespace ambit::godot {
namespace {

Variant text_of(const ambit_bytes& bytes) {
    return std::string(bytes.data, bytes.size);
}

Variant bytes_of(const ambit_bytes& bytes) {
    return Bytes(bytes.data, bytes.data + bytes.size);
}

Array change_of(const ambit_client* client, const ambit_event& event) {
    const auto property =
        fill<ambit_property_info>(ambit_client_get_property, client, event.kind, event.code);
    const Variant value = variant_of(event.value, property.type);
    const Variant old_value = variant_of(event.old_value, property.type);
    if (event.type == AMBIT_EVENT_PROPERTY) {
        return {"property_changed", event.entity, property.name, value, old_value};
    }
    return {"entry_changed",
            event.entity,
            property.name,
            variant_of(event.key),
            event.type == AMBIT_EVENT_ENTRY_ERASED ? Variant() : value,
            event.type == AMBIT_EVENT_ENTRY_ADDED ? Variant() : old_value};
}

Array signal_of(const ambit_client* client, const ambit_event& event) {
    switch (event.type) {
    case AMBIT_EVENT_ENTER:
        return {"entity_entered", event.entity,
                fill<ambit_kind_info>(ambit_client_get_kind, client, event.kind).name};
    case AMBIT_EVENT_LEAVE:
    case AMBIT_EVENT_DESTROY:
        return {"entity_left", event.entity, event.type == AMBIT_EVENT_DESTROY};
    case AMBIT_EVENT_PROPERTY:
    case AMBIT_EVENT_ENTRY_ADDED:
    case AMBIT_EVENT_ENTRY_CHANGED:
    case AMBIT_EVENT_ENTRY_ERASED:
        return change_of(client, event);
    case AMBIT_EVENT_MESSAGE:
        return {"message_received", event.code, bytes_of(event.value.bytes), event.entity};
    case AMBIT_EVENT_REPLY:
        return {"reply_received", event.request, event.code, bytes_of(event.value.bytes)};
    case AMBIT_EVENT_NO_REPLY:
        return {"request_failed", event.request, event.code, text_of(event.value.bytes)};
    case AMBIT_EVENT_LINK_DOWN:
    case AMBIT_EVENT_LINK_UP:
        return {"link_changed", event.type == AMBIT_EVENT_LINK_UP};
    case AMBIT_EVENT_RESUMED:
        return {"resumed"};
    case AMBIT_EVENT_PHASE:
        return {"phase_changed", event.code};
    default:
        return {};
    }
}

}  // namespace

Variant variant_of(const ambit_value& value, ambit_property_type type) {
    switch (type) {
    case AMBIT_PROPERTY_FLAG:
        return value.number != 0;
    case AMBIT_PROPERTY_TEXT:
        return text_of(value.bytes);
    case AMBIT_PROPERTY_BYTES:
        return bytes_of(value.bytes);
    case AMBIT_PROPERTY_ENTITY:
        return static_cast<ambit_id>(value.number);
    default:
        return value.number;
    }
}

Variant variant_of(const ambit_key& key) {
    return key.is_text ? text_of(key.text) : Variant(key.number);
}

std::vector<Array> signals_of(const ambit_client* client, std::span<const ambit_event> events) {
    std::vector<Array> signals;
    for (const ambit_event& event : events) {
        if (Array signal = signal_of(client, event); !signal.empty()) {
            signals.push_back(std::move(signal));
        }
    }
    return signals;
}

}  // namespace ambit::godot
