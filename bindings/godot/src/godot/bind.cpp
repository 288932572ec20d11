#include "godot/bind.hpp"

#include <deque>

namespace ambit::godot {
namespace {

constexpr Type nil = GDEXTENSION_VARIANT_TYPE_NIL;

// Godot keeps a pointer to each method for as long as its class is registered.
std::vector<const char*> classes;
std::deque<Method> methods;

bool returns_error(const Method& method) {
    return std::string_view(method.result.class_name) == "Error";
}

Variant run(const Method& method, void* instance, std::span<const Variant> arguments) {
    try {
        return method.call(instance, method, arguments);
    } catch (const std::exception&) {
        const Error error = log_exception(method.name.c_str());
        return returns_error(method) ? Variant(error) : Variant::empty(method.result.type);
    }
}

void call_with_variants(void* data, void* instance, const void* const* given,
                        GDExtensionInt given_count, void* result, GDExtensionCallError* error) {
    const Method& method = *static_cast<const Method*>(data);
    const auto count = static_cast<std::size_t>(given_count);
    const std::size_t most = method.parameters.size();
    const std::size_t least = most - method.optional;
    if (count < least || count > most) {
        error->error = count < least ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS
                                     : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS;
        error->expected = static_cast<std::int32_t>(count < least ? least : most);
        return;
    }
    Array arguments(most);
    for (std::size_t index = 0; index < most; ++index) {
        arguments[index] = index < count ? Variant::wrap(nil, given[index])
                                         : Variant::empty(method.parameters[index].type);
    }
    *static_cast<Variant*>(result) = run(method, instance, arguments);
    error->error = GDEXTENSION_CALL_OK;
}

/// GDScript calls this one when it knows the type of every argument.
void call_with_bare_values(void* data, void* instance, const void* const* given, void* result) {
    const Method& method = *static_cast<const Method*>(data);
    Array arguments(method.parameters.size());
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        // A null object comes as no pointer at all.
        if (given[index] != nullptr) {
            arguments[index] = Variant::wrap(method.parameters[index].type, given[index]);
        }
    }
    const Variant value = run(method, instance, arguments);
    if (result == nullptr) {
        return;
    }
    if (method.result.type == nil) {
        *static_cast<Variant*>(result) = value;
        return;
    }
    if (const auto destroy = engine.variant_get_ptr_destructor(method.result.type)) {
        destroy(result);
    }
    value.unwrap(method.result.type, result);
}

/// Owns the strings that a `GDExtensionPropertyInfo` points to.
class Description {
public:
    Description(const char* name, const Parameter& parameter)
        : type_(parameter.type), name_(name), class_name_(parameter.class_name) {
        constexpr std::uint32_t is_enum = 1U << 16;
        constexpr std::uint32_t is_any_type = 1U << 17;
        if (type_ == nil) {
            usage_ = is_any_type;
        } else if (type_ == GDEXTENSION_VARIANT_TYPE_INT && *parameter.class_name != '\0') {
            usage_ = is_enum;
        }
    }

    GDExtensionPropertyInfo info() {
        return {type_, name_.get(), class_name_.get(), 0, hint_.get(), usage_};
    }

private:
    Type type_;
    Name name_;
    Name class_name_;
    Bare hint_{GDEXTENSION_VARIANT_TYPE_STRING};
    std::uint32_t usage_ = 0;
};

}  // namespace

void register_class(const char* name, GDExtensionClassCreateInstance2 create,
                    GDExtensionClassFreeInstance destroy) {
    const GDExtensionClassCreationInfo4 info{
        .is_exposed = 1, .create_instance_func = create, .free_instance_func = destroy};
    engine.classdb_register_extension_class4(engine.library, Name(name).get(),
                                             Name("RefCounted").get(), &info);
    classes.push_back(name);
}

void register_method(const char* class_name, Method method) {
    Method& kept = methods.emplace_back(std::move(method));
    const std::size_t count = kept.parameters.size();
    std::deque<Description> descriptions;
    std::vector<GDExtensionPropertyInfo> parameters;
    std::deque<Variant> defaults;
    std::vector<void*> default_pointers;
    for (std::size_t index = 0; index < count; ++index) {
        const Parameter& parameter = kept.parameters[index];
        parameters.push_back(descriptions.emplace_back(kept.names[index], parameter).info());
        if (index >= count - kept.optional) {
            default_pointers.push_back(&defaults.emplace_back(Variant::empty(parameter.type)));
        }
    }
    GDExtensionPropertyInfo result = descriptions.emplace_back("", kept.result).info();
    std::vector<GDExtensionClassMethodArgumentMetadata> no_metadata(count);
    Name name(kept.name.c_str());
    const GDExtensionClassMethodInfo info{
        .name = name.get(),
        .method_userdata = &kept,
        .call_func = call_with_variants,
        .ptrcall_func = call_with_bare_values,
        .method_flags =
            kept.is_static ? GDEXTENSION_METHOD_FLAG_STATIC : GDEXTENSION_METHOD_FLAG_NORMAL,
        .has_return_value = 1,
        .return_value_info = &result,
        .argument_count = static_cast<std::uint32_t>(count),
        .arguments_info = parameters.data(),
        .arguments_metadata = no_metadata.data(),
        .default_argument_count = static_cast<std::uint32_t>(defaults.size()),
        .default_arguments = default_pointers.data()};
    engine.classdb_register_extension_class_method(engine.library, Name(class_name).get(), &info);
}

void unregister_classes() {
    for (const char* name : std::exchange(classes, {})) {
        engine.classdb_unregister_extension_class(engine.library, Name(name).get());
    }
    methods.clear();
}

GDExtensionObjectPtr create_object(const char* class_name, void* instance, void* token,
                                   bool announce) {
    GDExtensionObjectPtr object = engine.classdb_construct_object2(Name("RefCounted").get());
    engine.object_set_instance(object, Name(class_name).get(), instance);
    const GDExtensionInstanceBindingCallbacks no_callbacks{};
    engine.object_set_instance_binding(object, token, instance, &no_callbacks);
    if (announce) {
        // A call by name would put the object in a variant, which would then free it.
        constexpr GDExtensionInt notification_hash = 4023243586;
        const std::int64_t postinitialize = 0;
        const GDExtensionBool reversed = 0;
        const std::array<const void*, 2> arguments{&postinitialize, &reversed};
        engine.object_method_bind_ptrcall(
            engine.classdb_get_method_bind(Name("Object").get(), Name("notification").get(),
                                           notification_hash),
            object, arguments.data(), nullptr);
    }
    return object;
}

}  // namespace ambit::godot
