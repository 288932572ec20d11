#pragma once

#include "server/base/per_thread.hpp"

#include <ambit/c/base.h>
#include <ambit/spatial/types.hpp>

#include <algorithm>
#include <cstring>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

// What every function of the C API does at the boundary: it checks its arguments, and turns an
// exception into a status and a message.

namespace ambit::c {

class Failure : public std::runtime_error {
public:
    Failure(ambit_status cause, const std::string& message)
        : std::runtime_error(message), status(cause) {}

    ambit_status status;
};

/// Call it in a catch block. It sets `ambit_last_error`.
ambit_status report_exception(const char* function) noexcept;

template <class Work>
ambit_status guarded(const char* function, const Work& work) noexcept {
    try {
        work();
        return AMBIT_OK;
    } catch (...) {
        return report_exception(function);
    }
}

[[noreturn]] void refuse(Status status, const std::string& subject = {});
[[noreturn]] void refuse_argument(std::string_view name, std::string_view fault);

inline void succeed(Status status) {
    if (status != Status::ok) {
        refuse(status);
    }
}

/// The same, naming the id in the error.
void succeed(Status status, std::string_view noun, ambit_id id);

/// Passes on what a lookup gave. If it gave nothing, the id is unknown.
template <class T>
T found(std::optional<T> result, std::string_view noun, ambit_id id) {
    succeed(result ? Status::ok : Status::unknown_id, noun, id);
    return *result;
}

template <class T>
const T& found(const T* result, std::string_view noun, ambit_id id) {
    return *found(result != nullptr ? std::optional(result) : std::nullopt, noun, id);
}

/// For one item of an array.
inline void succeed_at(std::size_t index, Status status, ambit_id id) {
    if (status != Status::ok) {
        refuse(status, "at index " + std::to_string(index) + ", id " + std::to_string(id));
    }
}

/// Calls `edit(id, value)` for each id and its value, up to the first that is refused.
template <class Value, class Edit>
void edit_each(std::span<const ambit_id> ids, std::span<const Value> values, const Edit& edit) {
    for (std::size_t index = 0; index < ids.size(); ++index) {
        succeed_at(index, edit(ids[index], values[index]), ids[index]);
    }
}

template <class T>
T& given(T* pointer, const char* name) {
    if (pointer == nullptr) {
        refuse_argument(name, "is null");
    }
    return *pointer;
}

/// An array may be null only if it is empty.
template <class T>
std::span<T> given(T* first, std::size_t count, const char* name) {
    // A count this large is a negative number that has been cast.
    if (count > INT32_MAX) {
        refuse_argument(name, "has 2^31 items or more");
    }
    return count == 0 ? std::span<T>() : std::span(&given(first, name), count);
}

inline std::string_view given_bytes(const void* data, std::size_t size, const char* name) {
    const std::span<const char> bytes = given(static_cast<const char*>(data), size, name);
    return {bytes.data(), bytes.size()};
}

inline std::string_view given_text(const char* text, const char* name) {
    return &given(text, name);
}

inline std::vector<std::string> given_texts(const char* const* texts, std::size_t count,
                                            const char* name) {
    std::vector<std::string> all;
    for (const char* const text : given(texts, count, name)) {
        if (text == nullptr) {
            refuse_argument(name, "holds a null");
        }
        all.emplace_back(text);
    }
    return all;
}

inline std::string_view optional_text(const char* text) {
    return text != nullptr ? text : "";
}

template <class Enum>
Enum given_enum(std::uint8_t value, Enum last, const char* name) {
    if (value > static_cast<std::uint8_t>(last)) {
        refuse_argument(name, "has the unknown value " + std::to_string(value));
    }
    return static_cast<Enum>(value);
}

/// The base of each opaque handle. Most languages see every handle as the same pointer type, so
/// each starts with a mark by which a mix-up is told.
template <class Self>
struct Handle {  // NOLINT(bugprone-crtp-constructor-accessibility): handles are aggregates.
    /// Only its address counts. A linker might merge constants that are equal.
    static inline char own_mark = 0;
    const char* mark = &own_mark;
};

template <class T>
T& handle(T* pointer, const char* name) {
    const char* mark = nullptr;
    std::memcpy(static_cast<void*>(&mark), static_cast<const void*>(&given(pointer, name)),
                sizeof mark);
    if (mark != &T::own_mark) {
        refuse_argument(name, "is not a handle of that type");
    }
    return *pointer;
}

/// The body of a `_create` function. `*out` is null if `make` fails.
template <class T, class Make>
ambit_status create(const char* function, T** out, const Make& make) noexcept {
    return guarded(function, [&] {
        given(out, "out") = nullptr;
        *out = make();
    });
}

/// The body of a `_destroy` function. `check` throws if the handle is in use, which leaves it be.
template <class T, class Check = void (*)()>
void destroy(const char* function, T* pointer, Check check = [] {}) noexcept {
    if (pointer != nullptr) {
        guarded(function, [&] {
            check();
            delete &handle(pointer, "its argument");
        });
    }
}

/// The size of a struct in the release that first had it. When one grows, specialise this with the
/// offset of its first new member, so that programs built before then are still accepted.
template <class T>
inline constexpr std::size_t first_size = sizeof(T);

void check_struct_size(std::size_t size, std::size_t least, const char* name);
/// Refuses what a program built against a later release has set in members that this one lacks.
void check_unknown_members(std::span<const std::byte> bytes, const char* name);

/// Fills a caller's struct of `size` bytes, which may be from an earlier or a later release.
template <class T>
void write_sized(T value, T* out, std::size_t size) {
    check_struct_size(size, first_size<T>, "size");
    if constexpr (requires { value.size; }) {
        value.size = static_cast<std::uint32_t>(size);
    }
    std::memset(static_cast<void*>(&given(out, "the struct")), 0, size);
    std::memcpy(out, &value, std::min(size, sizeof value));
}

/// The body of an `ambit_default_` function.
template <class Def>
ambit_status fill_def(const char* function, Def (*defaults)(), Def* def, std::size_t size) {
    return guarded(function, [&] { write_sized(defaults(), def, size); });
}

/// A caller's definition. Members that were added after its program was built have their defaults.
template <class Def>
Def read_def(const Def* theirs, Def (*defaults)(), const char* name = "def") {
    const std::size_t size = given(theirs, name).size;
    if (size == sizeof(Def)) {
        return *theirs;
    }
    check_struct_size(size, first_size<Def>, name);
    const std::size_t shared = std::min(size, sizeof(Def));
    check_unknown_members({reinterpret_cast<const std::byte*>(theirs) + shared, size - shared},
                          name);
    Def def = defaults();
    std::memcpy(&def, theirs, shared);
    return def;
}

/// Keeps a flag set for as long as it lives, to tell a call that comes from a callback.
class Raised {
public:
    explicit Raised(bool& flag) : flag_(flag) { flag_ = true; }
    Raised(const Raised&) = delete;
    Raised& operator=(const Raised&) = delete;
    ~Raised() { flag_ = false; }

private:
    bool& flag_;
};

/// An empty list for a query's results, which each thread keeps so that queries do not allocate.
template <class T>
std::vector<T>& scratch() {
    auto& results = per_thread<std::vector<T>>();
    results.clear();
    return results;
}

/// Where a caller wants a query's results.
template <class T>
class Results {
public:
    Results(T* out, std::size_t capacity, std::size_t* count)
        : out_(given(out, capacity, "out")), count_(given(count, "count")) {
        count_ = 0;
    }

    template <class Range, class Convert = std::identity>
    void take(const Range& found, Convert convert = {}) {
        count_ = found.size();
        if (found.size() > out_.size()) {
            throw Failure(AMBIT_BUFFER_TOO_SMALL, "there are " + std::to_string(found.size()) +
                                                      " results, and room for " +
                                                      std::to_string(out_.size()));
        }
        std::ranges::transform(found, out_.begin(), convert);
    }

private:
    std::span<T> out_;
    std::size_t& count_;
};

}  // namespace ambit::c
