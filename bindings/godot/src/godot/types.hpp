// How numbers, vectors and containers cross between C++ and Godot.
#pragma once

#include "godot/variant.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace ambit::godot {

/// For a `T` that Godot keeps as a `Stored`.
template <class T, Type Tag, class Stored = T>
struct Plain {
    static constexpr Type type = Tag;

    static T from(const Variant& value) {
        Stored stored{};
        value.unwrap(type, &stored);
        return static_cast<T>(stored);
    }
    static Variant to(const T& value) {
        const auto stored = static_cast<Stored>(value);
        return Variant::wrap(type, &stored);
    }
};

struct Vector3 {
    float x, y, z;
};

template <>
struct Convert<Vector3> : Plain<Vector3, GDEXTENSION_VARIANT_TYPE_VECTOR3> {};
template <>
struct Convert<bool> : Plain<bool, GDEXTENSION_VARIANT_TYPE_BOOL, GDExtensionBool> {};
template <>
struct Convert<float> : Plain<float, GDEXTENSION_VARIANT_TYPE_FLOAT, double> {};
template <>
struct Convert<double> : Plain<double, GDEXTENSION_VARIANT_TYPE_FLOAT> {};
template <>
struct Convert<Error> : Plain<Error, GDEXTENSION_VARIANT_TYPE_INT> {};
/// Keeps all 64 bits, so a number of 2^63 or more is negative in GDScript.
template <>
struct Convert<std::uint64_t> : Plain<std::uint64_t, GDEXTENSION_VARIANT_TYPE_INT> {};

template <>
struct Convert<std::uint32_t> : Plain<std::int64_t, GDEXTENSION_VARIANT_TYPE_INT> {
    static std::uint32_t from(const Variant& value) {
        const std::int64_t number = Plain::from(value);
        if (!std::in_range<std::uint32_t>(number)) {
            throw Failure("expected 0 to 4294967295, but got " + std::to_string(number));
        }
        return static_cast<std::uint32_t>(number);
    }
};

/// For a vector whose elements have the layout of those of a packed array.
template <class T, Type Tag, auto Element>
struct Packed {
    static constexpr Type type = Tag;

    static std::vector<T> from(const Variant& value) {
        Bare array(type);
        value.unwrap(type, array.get());
        std::vector<T> items(value.call("size").as<std::uint32_t>());
        if (!items.empty()) {
            std::copy_n(first_of(array), items.size(), items.data());
        }
        return items;
    }
    static Variant to(std::span<const T> items) {
        Variant sized = Variant::empty(type);
        if (items.empty()) {
            return sized;
        }
        if (sized.call("resize", std::uint64_t{items.size()}).template as<Error>() != Error::ok) {
            throw std::bad_alloc();
        }
        Bare array(type);
        // Godot would copy an array that is written while it is shared.
        std::exchange(sized, {}).unwrap(type, array.get());
        std::ranges::copy(items, first_of(array));
        return Variant::wrap(type, array.get());
    }

private:
    static T* first_of(Bare& array) {
        void* first = (engine.*Element)(array.get(), 0);
        return static_cast<T*>(first);
    }
};

using Bytes = std::vector<std::uint8_t>;

template <>
struct Convert<Bytes> : Packed<std::uint8_t, GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY,
                               &Interface::packed_byte_array_operator_index> {};
template <>
struct Convert<std::vector<std::uint64_t>>
    : Packed<std::uint64_t, GDEXTENSION_VARIANT_TYPE_PACKED_INT64_ARRAY,
             &Interface::packed_int64_array_operator_index> {};
template <>
struct Convert<std::vector<float>> : Packed<float, GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY,
                                            &Interface::packed_float32_array_operator_index> {};
template <>
struct Convert<std::vector<Vector3>>
    : Packed<Vector3, GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY,
             &Interface::packed_vector3_array_operator_index> {};

/// Any other vector is an `Array`.
template <class T>
struct Convert<std::vector<T>> {
    static constexpr Type type = GDEXTENSION_VARIANT_TYPE_ARRAY;

    static std::vector<T> from(const Variant& value) {
        if (engine.variant_can_convert_strict(value.type(), type) == 0) {
            value.refuse("Array");
        }
        std::vector<T> items;
        const auto size = value.call("size").as<std::uint32_t>();
        items.reserve(size);
        for (std::uint32_t index = 0; index < size; ++index) {
            items.push_back(value.get(index).as<T>());
        }
        return items;
    }
    static Variant to(const std::vector<T>& items) {
        Variant array = Variant::empty(type);
        array.call("resize", std::uint64_t{items.size()});
        for (std::uint64_t index = 0; index < items.size(); ++index) {
            array.set(index, items[index]);
        }
        return array;
    }
};

using Array = std::vector<Variant>;

/// Like Godot's, a copy shares its entries with the original.
struct Dictionary {
    Dictionary(std::initializer_list<std::pair<Variant, Variant>> pairs = {}) {
        for (const auto& [key, value] : pairs) {
            entries.set(key, value);
        }
    }

    Variant entries = Variant::empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
};

template <>
struct Convert<Dictionary> {
    static constexpr Type type = GDEXTENSION_VARIANT_TYPE_DICTIONARY;
    static Variant to(const Dictionary& dictionary) { return dictionary.entries; }
};

/// Null until it is given a function.
struct Callable {
    Variant function;
};

template <>
struct Convert<Callable> {
    static constexpr Type type = GDEXTENSION_VARIANT_TYPE_CALLABLE;

    static Callable from(const Variant& value) {
        if (value.type() != type) {
            value.refuse("Callable");
        }
        return {value};
    }
};

}  // namespace ambit::godot
