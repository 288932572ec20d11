#pragma once

#include <climits>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// A game's own Protobuf messages, as events, client messages, requests and property values. Ambit's
// headers do not include Protobuf's: any class that protoc generates will do, lite or full.

namespace ambit {

template <class T>
concept ProtobufMessage = requires(T message, const char* bytes) {
    std::string_view(message.GetTypeName());
    std::string(message.SerializeAsString());
    message.ParseFromArray(bytes, 0);
};

/// The event type of the message with this full name, such as "island.Chat". Its top bit is set, so
/// a game's own numbers below 2^31 never clash with it.
constexpr std::uint32_t message_type(std::string_view full_name) {
    std::uint32_t hash = 0x811C9DC5;
    for (const char letter : full_name) {
        hash = (hash ^ static_cast<std::uint8_t>(letter)) * 0x01000193;
    }
    return hash | 0x80000000;
}

template <ProtobufMessage Message>
std::uint32_t message_type() {
    static const std::uint32_t type = message_type(Message().GetTypeName());
    return type;
}

/// Empty unless the bytes are a valid `Message`.
template <ProtobufMessage Message>
std::optional<Message> parse_message(std::string_view bytes) {
    Message message;
    if (bytes.size() > INT_MAX ||
        !message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
        return std::nullopt;
    }
    return message;
}

/// Empty unless `type` is that of a `Message`, and the bytes are a valid one.
template <ProtobufMessage Message>
std::optional<Message> parse_message(std::uint32_t type, std::string_view bytes) {
    return type == message_type<Message>() ? parse_message<Message>(bytes) : std::nullopt;
}

}  // namespace ambit
