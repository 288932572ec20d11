#pragma once

#include <ambit/ambit.h>

#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <vector>

namespace ambit::test {

inline void ok(ambit_status status) {
    if (status != AMBIT_OK) {
        throw std::runtime_error(ambit_last_error());
    }
}

/// Whether a call failed with this status, and with these words in its message.
inline testing::AssertionResult fails(ambit_status status, ambit_status wanted,
                                      std::string_view words = {}) {
    if (status == wanted && std::string_view(ambit_last_error()).find(words) != std::string::npos) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "status " << status << ", " << ambit_last_error();
}

template <class Def>
Def defaults(ambit_status (*fill)(Def*, size_t)) {
    Def def;
    ok(fill(&def, sizeof def));
    return def;
}

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

template <class T, class Def>
Owned<T> made(ambit_status (*create)(const Def*, T**), void (*destroy)(T*), const Def& def) {
    T* handle = nullptr;
    ok(create(&def, &handle));
    return {handle, destroy};
}

inline Owned<ambit_walls> new_walls() {
    ambit_walls* walls = nullptr;
    ok(ambit_walls_create(&walls));
    return {walls, ambit_walls_destroy};
}

inline Owned<ambit_interest> new_interest(
    const ambit_interest_def& def = defaults(ambit_default_interest_def)) {
    return made(ambit_interest_create, ambit_interest_destroy, def);
}

inline void add_entity(ambit_interest* interest, ambit_id entity, ambit_vec3 position) {
    const ambit_entity_def def = defaults(ambit_default_entity_def);
    ok(ambit_interest_add_entity(interest, entity, position, &def));
}

inline std::vector<ambit_change> step(ambit_interest* interest) {
    const ambit_change* changes = nullptr;
    size_t count = 0;
    ok(ambit_interest_step(interest, &changes, &count));
    return {changes, changes + count};
}

/// Runs a query whose last arguments are `out`, `capacity` and `count`.
template <class T, class Query, class... Arguments>
std::vector<T> results(Query query, Arguments... arguments) {
    std::vector<T> out(1000);
    size_t count = 0;
    ok(query(arguments..., out.data(), out.size(), &count));
    out.resize(count);
    return out;
}

/// Runs a call whose last argument is `out`.
template <class T, class Call, class... Arguments>
T answer(Call call, Arguments... arguments) {
    T out{};
    ok(call(arguments..., &out));
    return out;
}

/// Runs a call whose last arguments are `out` and its size.
template <class T, class Call, class... Arguments>
T sized_answer(Call call, Arguments... arguments) {
    T out{};
    ok(call(arguments..., &out, sizeof out));
    return out;
}

using Ids = std::vector<ambit_id>;

}  // namespace ambit::test
