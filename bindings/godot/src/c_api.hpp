// How the C API's statuses, handles and geometry meet Godot's.
#pragma once

#include "godot/bind.hpp"
#include "godot/options.hpp"

#include <ambit/ambit.h>

namespace ambit::godot {

using Ids = std::vector<ambit_id>;

inline Error error_of(ambit_status status) {
    switch (status) {
    case AMBIT_UNKNOWN_ID:
        return Error::does_not_exist;
    case AMBIT_DUPLICATE_ID:
        return Error::already_exists;
    case AMBIT_BAD_STATE:
        return Error::unconfigured;
    case AMBIT_OUT_OF_MEMORY:
        return Error::out_of_memory;
    case AMBIT_SYSTEM_ERROR:
        return Error::failed;
    default:
        return Error::invalid_parameter;
    }
}

inline void check(ambit_status status) {
    if (status != AMBIT_OK) {
        throw Failure(ambit_last_error(), error_of(status));
    }
}

/// Calls a function whose last parameter is its result.
template <class Result, class Function, class... Arguments>
Result ask(Function function, Arguments... arguments) {
    Result result{};
    check(function(arguments..., &result));
    return result;
}

/// Calls a function that ends with a struct to fill and its size.
template <class Result, class Function, class... Arguments>
Result fill(Function function, Arguments... arguments) {
    Result result{};
    check(function(arguments..., &result, sizeof result));
    return result;
}

/// Calls a function that ends with `out`, `capacity` and `count`.
template <class Item, class Function, class... Arguments>
std::vector<Item> list(Function function, Arguments... arguments) {
    std::vector<Item> items(64);
    std::size_t count = 0;
    ambit_status status = function(arguments..., items.data(), items.size(), &count);
    items.resize(count);
    if (status == AMBIT_BUFFER_TOO_SMALL) {
        status = function(arguments..., items.data(), items.size(), &count);
    }
    check(status);
    return items;
}

/// One member of each item, as for a packed array.
template <class Column, class Item, class Member>
std::vector<Column> column(std::span<const Item> items, Member member) {
    std::vector<Column> values(items.size());
    std::ranges::transform(items, values.begin(),
                           [&](const Item& item) { return std::invoke(member, item); });
    return values;
}

inline const char* text_or_null(const std::string& text) {
    return text.empty() ? nullptr : text.c_str();
}

/// Godot's y is Ambit's z, and the reverse. Seen from above, a map then looks as it does in Tiled,
/// in the inspector and in 2D. A swap rounds nothing, so a movement rule can match the server's.
inline Vector3 to_godot(ambit_vec3 v) {
    return {v.x, v.z, v.y};
}

inline ambit_vec3 to_ambit(Vector3 v) {
    return {v.x, v.z, v.y};
}

template <>
struct Convert<ambit_vec3> {
    static constexpr Type type = GDEXTENSION_VARIANT_TYPE_VECTOR3;
    static ambit_vec3 from(const Variant& value) { return to_ambit(value.as<Vector3>()); }
    static Variant to(ambit_vec3 value) { return to_godot(value); }
};

template <>
struct Convert<ambit_vec2> : Plain<ambit_vec2, GDEXTENSION_VARIANT_TYPE_VECTOR2> {};
template <>
struct Convert<ambit_radii> : Plain<ambit_radii, GDEXTENSION_VARIANT_TYPE_VECTOR2> {};
template <>
struct Convert<std::vector<ambit_vec2>>
    : Packed<ambit_vec2, GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR2_ARRAY,
             &Interface::packed_vector2_array_operator_index> {};

template <>
struct Convert<ambit_box> {
    struct Rect {
        ambit_vec2 position, size;
    };
    static constexpr Type type = GDEXTENSION_VARIANT_TYPE_RECT2;

    static ambit_box from(const Variant& value) {
        const auto [min, size] = Plain<Rect, type>::from(value);
        return {min, {min.x + size.x, min.y + size.y}};
    }
    static Variant to(const ambit_box& box) {
        return Plain<Rect, type>::to({box.min, {box.max.x - box.min.x, box.max.y - box.min.y}});
    }
};

/// A Vector3, or a Vector2 at height 0.
struct Point {
    ambit_vec3 at{};
    bool is_flat = false;

    ambit_vec2 in_plane() const { return {at.x, at.y}; }
    /// `other` as the same type of vector as this.
    Variant alike(ambit_vec3 other) const {
        return is_flat ? Variant(ambit_vec2{other.x, other.y}) : Variant(other);
    }
};

template <>
struct Convert<Point> {
    static constexpr Type type = GDEXTENSION_VARIANT_TYPE_NIL;

    static Point from(const Variant& value) {
        if (value.type() == GDEXTENSION_VARIANT_TYPE_VECTOR2) {
            const auto [x, y] = value.as<ambit_vec2>();
            return {{x, y, 0}, true};
        }
        if (value.type() != GDEXTENSION_VARIANT_TYPE_VECTOR3) {
            value.refuse("Vector2 or Vector3");
        }
        return {value.as<ambit_vec3>()};
    }
};

}  // namespace ambit::godot
