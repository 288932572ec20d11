#pragma once

#include "bindings/c/twins.hpp"

#include <ambit/c/history.h>
#include <ambit/spatial/history3.hpp>

struct ambit_history : ambit::c::Handle<ambit_history> {
    ambit::History history;
};

struct ambit_history3 : ambit::c::Handle<ambit_history3> {
    ambit::History3 history;
};

namespace ambit::c {

template <class HistoryHandle>
auto& history_of(HistoryHandle* history) {
    return handle(history, "history").history;
}

std::vector<Hitbox> read_hitboxes(const ambit_hitbox* hitboxes, std::size_t count);
std::vector<Hitbox3> read_hitboxes(const ambit_hitbox3* hitboxes, std::size_t count);

}  // namespace ambit::c
