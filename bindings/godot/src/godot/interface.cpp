#include "godot/interface.hpp"

namespace ambit::godot {
namespace {

Interface loaded;

template <class Function>
bool load(Function& function, GDExtensionInterfaceFunctionPtr address) {
    function = reinterpret_cast<Function>(address);
    return address != nullptr;
}

}  // namespace

const Interface& engine = loaded;

bool load_interface(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library) {
    loaded.library = library;
    bool is_whole = true;
#define AMBIT_LOAD(Type, name) is_whole = load(loaded.name, find(#name)) && is_whole;
    AMBIT_GODOT_FUNCTIONS(AMBIT_LOAD)
#undef AMBIT_LOAD
    return is_whole;
}

Error log_exception(const char* where) noexcept {
    try {
        throw;
    } catch (const std::exception& exception) {
        engine.print_error(exception.what(), where, "addons/ambit", 0, false);
        const auto* failure = dynamic_cast<const Failure*>(&exception);
        return failure != nullptr ? failure->error : Error::failed;
    }
}

}  // namespace ambit::godot
