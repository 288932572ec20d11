// Godot's values. Their methods are called by name, which works in every version.
#pragma once

#include "godot/interface.hpp"

#include <array>
#include <span>

namespace ambit::godot {

using Type = GDExtensionVariantType;

/// Says how a C++ type crosses to Godot and back, with `type`, `from` and `to`. A type that stands
/// for several of Godot's has the type nil.
template <class T>
struct Convert;

/// Owns a string, a name or a packed array that is outside any variant, as Godot's functions want.
class Bare {
public:
    /// One of Godot's functions must then construct the value at `get()`.
    explicit Bare(Type type) : type_(type) {}
    Bare(const Bare&) = delete;
    Bare& operator=(const Bare&) = delete;
    ~Bare() { engine.variant_get_ptr_destructor(type_)(get()); }

    void* get() { return words_.data(); }

private:
    Type type_;
    std::array<std::uint64_t, 2> words_{};
};

struct Name : Bare {
    explicit Name(const char* text) : Bare(GDEXTENSION_VARIANT_TYPE_STRING_NAME) {
        engine.string_name_new_with_utf8_chars(get(), text);
    }
};

/// Has the layout of Godot's own, in a build with 32-bit vectors. All zeros is null.
class Variant {
public:
    Variant() = default;
    Variant(const Variant& other) { engine.variant_new_copy(this, &other); }
    Variant(Variant&& other) noexcept { words_.swap(other.words_); }
    Variant(const char* text);
    template <class T>
        requires requires(const T& value) { Convert<T>::to(value); }
    Variant(const T& value) : Variant(Convert<T>::to(value)) {}
    Variant& operator=(Variant other) noexcept {
        words_.swap(other.words_);
        return *this;
    }
    ~Variant() { engine.variant_destroy(this); }

    /// Zero, false or empty.
    static Variant empty(Type type);
    /// Copies the bare value at `value`, which for the type nil is itself a variant.
    static Variant wrap(Type type, const void* value);
    /// Constructs a bare value at `into`, converting as a typed call in GDScript would. Throws if
    /// that would be refused.
    void unwrap(Type wanted, void* into) const;

    Type type() const { return engine.variant_get_type(this); }
    bool is_null() const { return type() == GDEXTENSION_VARIANT_TYPE_NIL; }
    /// Throws an error such as "expected Vector2, but got String".
    [[noreturn]] void refuse(const std::string& expected) const;

    template <class T>
    T as() const {
        return Convert<T>::from(*this);
    }

    /// A member, an element or an entry; null if there is none.
    Variant get(const Variant& key) const;
    void set(const Variant& key, const Variant& value);

    template <class... Arguments>
    Variant call(const char* method, const Arguments&... arguments) const {
        const std::array<Variant, sizeof...(Arguments)> values{Variant(arguments)...};
        std::array<const void*, sizeof...(Arguments)> pointers{};
        for (std::size_t index = 0; index != values.size(); ++index) {
            pointers[index] = &values[index];
        }
        return call_with(method, pointers);
    }

private:
    Variant call_with(const char* method, std::span<const void* const> arguments) const;

    std::array<std::uint64_t, 3> words_{};
};

template <>
struct Convert<Variant> {
    static constexpr Type type = GDEXTENSION_VARIANT_TYPE_NIL;
    static Variant from(const Variant& value) { return value; }
};

template <>
struct Convert<std::string> {
    static constexpr Type type = GDEXTENSION_VARIANT_TYPE_STRING;
    static std::string from(const Variant& value);
    static Variant to(std::string_view text);
};

}  // namespace ambit::godot
