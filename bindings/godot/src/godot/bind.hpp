// Turns a C++ class into a RefCounted class of Godot's, and its functions into methods.
//
// A function reports a failure by throwing. One that returns nothing gives GDScript an `Error`, and
// any other gives an empty value when it fails.
#pragma once

#include "godot/types.hpp"

#include <functional>
#include <memory>

namespace ambit::godot {

struct Parameter {
    Type type;
    /// For an object or an enum.
    const char* class_name = "";
};

/// Describes a function of any signature, so that only `call` needs to be a template.
struct Method {
    std::string name;
    std::vector<const char*> names;
    std::vector<Parameter> parameters;
    /// This many of the last parameters may be left out, and are then zero or empty.
    std::size_t optional;
    Parameter result;
    bool is_static;
    Variant (*call)(void* instance, const Method& method, std::span<const Variant> arguments);
};

void register_class(const char* name, GDExtensionClassCreateInstance2 create,
                    GDExtensionClassFreeInstance destroy);
void register_method(const char* class_name, Method method);
void unregister_classes();
GDExtensionObjectPtr create_object(const char* class_name, void* instance, void* token,
                                   bool announce);

/// A bound class has a `class_name`. Its address marks the objects that hold such an instance.
template <class T>
void* token_of() {
    return const_cast<void*>(static_cast<const void*>(&T::class_name));
}

template <class T>
struct Convert<std::shared_ptr<T>> {
    static constexpr Type type = GDEXTENSION_VARIANT_TYPE_OBJECT;
    static constexpr const char* class_name = T::class_name;

    static std::shared_ptr<T> from(const Variant& value) {
        // Asking first also finds an object that has been freed.
        if (value.type() == type && value.call("is_class", class_name).template as<bool>()) {
            GDExtensionObjectPtr object = nullptr;
            value.unwrap(type, static_cast<void*>(&object));
            if (void* held = engine.object_get_instance_binding(object, token_of<T>(), nullptr)) {
                return *static_cast<std::shared_ptr<T>*>(held);
            }
        }
        value.refuse(class_name);
    }
};

template <class T>
Parameter parameter_of() {
    if constexpr (std::is_void_v<T>) {
        return {GDEXTENSION_VARIANT_TYPE_INT, "Error"};
    } else if constexpr (requires { Convert<T>::class_name; }) {
        return {Convert<T>::type, Convert<T>::class_name};
    } else {
        return {Convert<T>::type};
    }
}

template <class T>
T argument(const Variant& value, const char* name) {
    try {
        return value.as<T>();
    } catch (const Failure& failure) {
        throw Failure(std::string(name) + ": " + failure.what());
    }
}

template <class Result, class... Parameters>
struct Signature {
    static constexpr std::size_t count = sizeof...(Parameters);

    static Parameter result() { return parameter_of<Result>(); }
    static std::vector<Parameter> parameters() {
        return {parameter_of<std::decay_t<Parameters>>()...};
    }

    template <class Function>
    static Variant call(Function function, const Method& method, std::span<const Variant> values) {
        return [&]<std::size_t... I>(std::index_sequence<I...>) -> Variant {
            if constexpr (std::is_void_v<Result>) {
                function(argument<std::decay_t<Parameters>>(values[I], method.names[I])...);
                return Error::ok;
            } else {
                return function(argument<std::decay_t<Parameters>>(values[I], method.names[I])...);
            }
        }(std::index_sequence_for<Parameters...>());
    }
};

template <class Result, class... Parameters>
Signature<Result, Parameters...> signature_of(Result (*)(Parameters...));
template <class T, class Result, class... Parameters>
Signature<Result, Parameters...> signature_of(Result (T::*)(Parameters...));
template <class T, class Result, class... Parameters>
Signature<Result, Parameters...> signature_of(Result (T::*)(Parameters...) const);

/// How many of the last parameters may be left out.
struct Optional {
    std::size_t count = 0;
};

template <class T>
class Class {
public:
    Class() { register_class(T::class_name, create, destroy); }

    /// `names` has one name for each parameter. A function that is not a member becomes static.
    template <auto Function>
    Class& method(const char* name,
                  std::array<const char*, decltype(signature_of(Function))::count> names = {},
                  Optional optional = {}) {
        using Shape = decltype(signature_of(Function));
        register_method(T::class_name,
                        {.name = name,
                         .names = {names.begin(), names.end()},
                         .parameters = Shape::parameters(),
                         .optional = optional.count,
                         .result = Shape::result(),
                         .is_static = !std::is_member_function_pointer_v<decltype(Function)>,
                         .call = call<Function>});
        return *this;
    }

private:
    using Instance = std::shared_ptr<T>;

    static GDExtensionObjectPtr create(void* /*data*/, GDExtensionBool announce) {
        return create_object(T::class_name, new Instance(std::make_shared<T>()), token_of<T>(),
                             announce != 0);
    }

    static void destroy(void* /*data*/, void* instance) { delete static_cast<Instance*>(instance); }

    template <auto Function>
    static Variant call(void* instance, const Method& method, std::span<const Variant> arguments) {
        using Shape = decltype(signature_of(Function));
        if constexpr (std::is_member_function_pointer_v<decltype(Function)>) {
            // This copy keeps the instance alive if a callback drops the object's last reference.
            const Instance self = *static_cast<Instance*>(instance);
            return Shape::call(std::bind_front(Function, self), method, arguments);
        } else {
            return Shape::call(Function, method, arguments);
        }
    }
};

}  // namespace ambit::godot
