#include "godot/variant.hpp"

namespace ambit::godot {
namespace {

std::string utf8_of(Bare& string) {
    const GDExtensionInt size = engine.string_to_utf8_chars(string.get(), nullptr, 0);
    std::string text(static_cast<std::size_t>(size), '\0');
    engine.string_to_utf8_chars(string.get(), text.data(), size);
    return text;
}

std::string name_of(Type type) {
    Bare name(GDEXTENSION_VARIANT_TYPE_STRING);
    engine.variant_get_type_name(type, name.get());
    return utf8_of(name);
}

}  // namespace

Variant::Variant(const char* text) : Variant(Convert<std::string>::to(text)) {}

Variant Variant::empty(Type type) {
    Variant result;
    GDExtensionCallError error{};
    engine.variant_construct(type, &result, nullptr, 0, &error);
    return result;
}

Variant Variant::wrap(Type type, const void* value) {
    if (type == GDEXTENSION_VARIANT_TYPE_NIL) {
        return *static_cast<const Variant*>(value);
    }
    Variant result;
    engine.get_variant_from_type_constructor(type)(&result, const_cast<void*>(value));
    return result;
}

void Variant::unwrap(Type wanted, void* into) const {
    if (type() == wanted) {
        engine.get_variant_to_type_constructor(wanted)(into, const_cast<Variant*>(this));
        return;
    }
    Variant converted;
    GDExtensionCallError error{};
    if (engine.variant_can_convert_strict(type(), wanted) != 0) {
        const void* source = this;
        engine.variant_construct(wanted, &converted, &source, 1, &error);
    }
    if (converted.type() != wanted) {
        refuse(name_of(wanted));
    }
    converted.unwrap(wanted, into);
}

void Variant::refuse(const std::string& expected) const {
    throw Failure("expected " + expected + ", but got " + name_of(type()));
}

Variant Variant::get(const Variant& key) const {
    Variant result;
    GDExtensionBool found = 0;
    engine.variant_get(this, &key, &result, &found);
    return found != 0 ? result : Variant();
}

void Variant::set(const Variant& key, const Variant& value) {
    GDExtensionBool is_set = 0;
    engine.variant_set(this, &key, &value, &is_set);
    if (is_set == 0) {
        throw Failure("could not set a member of a " + name_of(type()));
    }
}

Variant Variant::call_with(const char* method, std::span<const void* const> arguments) const {
    Variant result;
    GDExtensionCallError error{};
    engine.variant_call(const_cast<Variant*>(this), Name(method).get(), arguments.data(),
                        std::ssize(arguments), &result, &error);
    if (error.error != GDEXTENSION_CALL_OK) {
        throw Failure("could not call " + name_of(type()) + "." + method + " with " +
                      std::to_string(arguments.size()) + " arguments");
    }
    return result;
}

std::string Convert<std::string>::from(const Variant& value) {
    Bare string(type);
    value.unwrap(type, string.get());
    return utf8_of(string);
}

Variant Convert<std::string>::to(std::string_view text) {
    Bare string(type);
    engine.string_new_with_utf8_chars_and_len2(string.get(), text.data(),
                                               static_cast<GDExtensionInt>(text.size()));
    return Variant::wrap(type, string.get());
}

}  // namespace ambit::godot
