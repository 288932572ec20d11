// The functions that Godot gives an extension. Godot 4.4 has every one that is used here.
#pragma once

#include <gdextension_interface.h>

#include <stdexcept>
#include <string>

namespace ambit::godot {

#define AMBIT_GODOT_FUNCTIONS(X)                                                    \
    X(ClassdbConstructObject2, classdb_construct_object2)                           \
    X(ClassdbGetMethodBind, classdb_get_method_bind)                                \
    X(ClassdbRegisterExtensionClass4, classdb_register_extension_class4)            \
    X(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method) \
    X(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)          \
    X(GetVariantFromTypeConstructor, get_variant_from_type_constructor)             \
    X(GetVariantToTypeConstructor, get_variant_to_type_constructor)                 \
    X(ObjectGetInstanceBinding, object_get_instance_binding)                        \
    X(ObjectMethodBindPtrcall, object_method_bind_ptrcall)                          \
    X(ObjectSetInstance, object_set_instance)                                       \
    X(ObjectSetInstanceBinding, object_set_instance_binding)                        \
    X(PackedByteArrayOperatorIndex, packed_byte_array_operator_index)               \
    X(PackedFloat32ArrayOperatorIndex, packed_float32_array_operator_index)         \
    X(PackedInt64ArrayOperatorIndex, packed_int64_array_operator_index)             \
    X(PackedVector2ArrayOperatorIndex, packed_vector2_array_operator_index)         \
    X(PackedVector3ArrayOperatorIndex, packed_vector3_array_operator_index)         \
    X(PrintError, print_error)                                                      \
    X(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars)                  \
    X(StringNewWithUtf8CharsAndLen2, string_new_with_utf8_chars_and_len2)           \
    X(StringToUtf8Chars, string_to_utf8_chars)                                      \
    X(VariantCall, variant_call)                                                    \
    X(VariantCanConvertStrict, variant_can_convert_strict)                          \
    X(VariantConstruct, variant_construct)                                          \
    X(VariantDestroy, variant_destroy)                                              \
    X(VariantGet, variant_get)                                                      \
    X(VariantGetPtrDestructor, variant_get_ptr_destructor)                          \
    X(VariantGetType, variant_get_type)                                             \
    X(VariantGetTypeName, variant_get_type_name)                                    \
    X(VariantNewCopy, variant_new_copy)                                             \
    X(VariantSet, variant_set)

struct Interface {
    GDExtensionClassLibraryPtr library = nullptr;
#define AMBIT_DECLARE(Type, name) GDExtensionInterface##Type name = nullptr;
    AMBIT_GODOT_FUNCTIONS(AMBIT_DECLARE)
#undef AMBIT_DECLARE
};

/// Filled by `load_interface` before anything else runs, and never changed after that.
extern const Interface& engine;

/// False if Godot lacks a function, which Godot then names in its log.
bool load_interface(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);

/// The members of Godot's `Error` that the addon returns.
enum class Error : std::int64_t {
    ok = 0,
    failed = 1,
    unconfigured = 3,
    out_of_memory = 6,
    invalid_parameter = 31,
    already_exists = 32,
    does_not_exist = 33,
    busy = 44,
};

/// Thrown by a bound method. It ends as a line in Godot's log, and never unwinds into Godot.
struct Failure : std::runtime_error {
    explicit Failure(const std::string& message, Error code = Error::invalid_parameter)
        : runtime_error(message), error(code) {}

    Error error;
};

/// Call it in a `catch`. Logs the exception as an error of the function `where`.
Error log_exception(const char* where) noexcept;

}  // namespace ambit::godot
