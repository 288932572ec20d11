// The function that Godot calls when it loads the library.

#include "c_api.hpp"
#include "classes.hpp"

#ifdef _WIN32
#define AMBIT_GODOT_EXPORT extern "C" __declspec(dllexport)
#else
#define AMBIT_GODOT_EXPORT extern "C" __attribute__((visibility("default")))
#endif

namespace ambit::godot {
namespace {

void initialise(void* /*data*/, GDExtensionInitializationLevel level) {
    if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        register_walls();
        register_interest();
        register_history();
        register_journal();
        register_connection();
    }
}

void deinitialise(void* /*data*/, GDExtensionInitializationLevel level) {
    if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        unregister_classes();
    }
}

}  // namespace

AMBIT_GODOT_EXPORT GDExtensionBool ambit_godot_load(GDExtensionInterfaceGetProcAddress find,
                                                    GDExtensionClassLibraryPtr library,
                                                    GDExtensionInitialization* initialization) {
    *initialization = {GDEXTENSION_INITIALIZATION_SCENE, nullptr, initialise, deinitialise};
    return load_interface(find, library) ? 1 : 0;
}

}  // namespace ambit::godot
