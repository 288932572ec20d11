#pragma once

#include <ambit/spatial/history.hpp>
#include <ambit/spatial/interest_rules.hpp>

#include <string>
#include <vector>

namespace ambit {

enum class PropertyType : std::uint8_t { number, flag, text, bytes };

/// One value that entities of a kind carry. It starts as 0, false or empty.
struct Property {
    std::string name;
    PropertyType type = PropertyType::number;
    /// Which clients are sent the value, based on the `owner` and `group` in the entity's rules.
    Audience audience = Audience::everyone;
    /// A number is sent to clients rounded to the nearest multiple of this.
    double precision = 1;
    /// The maximum length of a text or bytes value.
    std::uint32_t max_bytes = 64;

    friend bool operator==(const Property&, const Property&) = default;
};

struct Kind {
    static constexpr std::size_t max_properties = 64;
    /// The limit on the total size of a kind's properties, so that an entity's enter fits one
    /// datagram. A number or flag counts as 16 bytes, and text or bytes as `max_bytes` + 8.
    static constexpr std::size_t max_property_bytes = 900;

    std::string name;
    std::vector<Property> properties;
    /// Shots pass through a kind that has no hitboxes.
    std::vector<Hitbox> hitboxes;
    /// The relative priority of this kind's updates when a client's bandwidth budget cannot carry
    /// every update.
    float importance = 1;

    [[nodiscard]] std::optional<std::size_t> index_of(std::string_view property) const;
};

/// A property's value: numbers and flags use `number`, and text and bytes use `bytes`.
struct Value {
    Value() = default;
    template <class Number>
        requires std::is_arithmetic_v<Number>
    Value(Number value) : number(static_cast<double>(value)) {}
    template <class Text>
        requires std::is_convertible_v<const Text&, std::string_view>
    Value(const Text& text) : bytes(std::string_view(text)) {}

    double number = 0;
    std::string bytes;

    friend bool operator==(const Value&, const Value&) = default;
};

}  // namespace ambit
