#pragma once

#ifdef __MINGW32__
#include <pthread.h>

#include <memory>
#include <new>
#endif

namespace ambit::inline base {

/// The calling thread's own `T`, which is made on first use and destroyed when the thread ends.
template <class T>
T& per_thread() {
#ifdef __MINGW32__
    // With MinGW, a thread_local that has a destructor holds its DLL in memory, and then frees the
    // DLL while it is running the DLL's code. The thread never ends.
    static const pthread_key_t key = [] {
        pthread_key_t made{};
        if (pthread_key_create(&made, [](void* value) { delete static_cast<T*>(value); }) != 0) {
            throw std::bad_alloc();
        }
        return made;
    }();
    if (void* const value = pthread_getspecific(key)) {
        return *static_cast<T*>(value);
    }
    auto value = std::make_unique<T>();
    if (pthread_setspecific(key, value.get()) != 0) {
        throw std::bad_alloc();
    }
    return *value.release();
#else
    thread_local T value;
    return value;
#endif
}

}  // namespace ambit::inline base
